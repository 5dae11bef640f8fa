package dev.weir.demo.product;

import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.ModelAndView;

/** Serves a product as JSON, or to a browser as a page with a timeline. */
@RestController
@RequestMapping("/products/{product}")
class ProductController {

    private final ProductPages pages;

    ProductController(ProductPages pages) {
        this.pages = pages;
    }

    @GetMapping
    ProductPage json(@PathVariable("product") long skuId) {
        return pages.load(skuId);
    }

    @GetMapping(produces = MediaType.TEXT_HTML_VALUE)
    ModelAndView html(@PathVariable("product") long skuId) {
        Timeline timeline = new Timeline();
        ProductPage page = pages.load(skuId, timeline);
        return new ModelAndView(
                "product", Map.of("page", page, "spans", timeline.spans(), "total", timeline.elapsed()));
    }
}
