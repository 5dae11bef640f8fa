-- Runs at every start, on H2 and on PostgreSQL.

create table if not exists product (
    id          bigint primary key,
    name        varchar(100) not null,
    description varchar(1000) not null
);

create table if not exists sku (
    id         bigint primary key,
    product_id bigint not null references product,
    title      varchar(200) not null,
    price      numeric(10, 2) not null,
    stock      int not null check (stock >= 0)
);

create table if not exists sale_attribute (
    product_id bigint references product,
    name       varchar(50),
    choice     varchar(50),
    primary key (product_id, name, choice)
);

create table if not exists specification (
    product_id bigint references product,
    heading    varchar(50),
    name       varchar(50),
    detail     varchar(100) not null,
    primary key (product_id, heading, name)
);

create table if not exists image (
    sku_id bigint references sku,
    path   varchar(200),
    primary key (sku_id, path)
);

create table if not exists promotion (
    sku_id      bigint primary key references sku,
    title       varchar(100) not null,
    percent_off int not null,
    ends_on     date not null
);

create table if not exists orders (
    id       bigint generated always as identity primary key,
    customer varchar(100) not null,
    sku_id   bigint not null references sku,
    quantity int not null check (quantity > 0),
    status   varchar(20) default 'PLACED' not null
);

create index if not exists orders_by_status on orders (status, customer, id);

-- The Idempotency-Key of each order that was sent with one.
create table if not exists order_key (
    idempotency_key varchar(100) primary key,
    order_id        bigint not null references orders
);
