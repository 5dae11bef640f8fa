package dev.weir.demo.product;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The catalogue has no such SKU: a 404. */
public class UnknownSkuException extends ResponseStatusException {

    public UnknownSkuException(long skuId) {
        super(HttpStatus.NOT_FOUND, "There is no product " + skuId);
    }
}
