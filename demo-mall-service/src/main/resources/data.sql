-- A made-up catalogue: 50 products in 3 colours and 2 sizes, which are SKUs 1 to 300. Only empty tables are filled.

insert into product
select brand.n * 10 + item.n + 1,
       brand.name || ' ' || item.name,
       'A ' || item.name || ' from the ' || brand.name || ' range, made for daily use and easy to repair.'
from (values (0, 'Alder'), (1, 'Brook'), (2, 'Cairn'), (3, 'Dune'), (4, 'Ember')) as brand (n, name),
     (values (0, 'backpack'), (1, 'kettle'), (2, 'lamp'), (3, 'flask'), (4, 'tent'),
             (5, 'blanket'), (6, 'stool'), (7, 'teapot'), (8, 'basket'), (9, 'clock')) as item (n, name)
where not exists (select 1 from product);

insert into sale_attribute
select id, attribute.name, choice
from product,
     (values ('Colour', 'blue'), ('Colour', 'green'), ('Colour', 'red'),
             ('Size', 'large'), ('Size', 'small')) as attribute (name, choice)
where not exists (select 1 from sale_attribute);

insert into sku
select row_number() over (order by product.id, colour.choice, fit.choice),
       product.id,
       product.name || ', ' || colour.choice || ', ' || fit.choice,
       14.90 + mod(product.id * 7, 60) + case fit.choice when 'large' then 10 else 0 end,
       100
from product
join sale_attribute colour on colour.product_id = product.id and colour.name = 'Colour'
join sale_attribute fit on fit.product_id = product.id and fit.name = 'Size'
where not exists (select 1 from sku);

insert into specification
select id, heading, spec.name, (base + mod(id * 3, base)) || unit
from product,
     (values ('Package', 'Height', 20, ' cm'), ('Package', 'Weight', 400, ' g'),
             ('Service', 'Returns', 30, ' days'), ('Service', 'Warranty', 2, ' years')) as spec (heading, name, base, unit)
where not exists (select 1 from specification);

insert into image
select id, id || '-' || side || '.jpg'
from sku, (values ('front'), ('side'), ('top')) as photo (side)
where not exists (select 1 from image);

insert into promotion
select id, 'Launch offer', 10 + 5 * mod(product_id, 3), date '2099-12-31'
from sku
where mod(id, 2) = 1 and not exists (select 1 from promotion);
