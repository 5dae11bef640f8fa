package dev.weir.demo.web;

import java.beans.PropertyEditorSupport;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;

/** Reads an id in an address as a decimal number. Spring alone takes "1 2" for 12, and "0x10" for 16. */
@ControllerAdvice
class DecimalIds {

    /** An editor, because Spring falls back on its own when a {@code Converter} refuses the text. */
    @InitBinder
    void register(WebDataBinder binder) {
        binder.registerCustomEditor(long.class, new PropertyEditorSupport() {
            @Override
            public void setAsText(String text) {
                setValue(Long.parseLong(text));
            }
        });
    }
}
