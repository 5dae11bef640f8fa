package dev.weir.autoconfigure.web;

import dev.weir.RequestCall.Verdict;
import dev.weir.autoconfigure.task.ClientErrors;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;

/**
 * Tells a pool whether a controller's exception was a failure, once the answer is known. It is the outermost filter, because another
 * one may answer: Spring Security's turns the exception of {@code @PreAuthorize} into a 403.
 */
final class VerdictFilter implements Filter, Ordered {

    private static final String OPEN = VerdictFilter.class.getName() + ".open";

    private final boolean needed;

    /** A filter may pass a request down more than once. Only the request's thread uses the list. */
    private record Open(List<Verdict> verdicts) {}

    /** @param needed whether any pool has {@code requests} */
    VerdictFilter(boolean needed) {
        this.needed = needed;
    }

    /** Where no filters run, as in some tests with MockMvc, the exception's own status decides at once. */
    static void settleWhenAnswered(ServletRequest request, Verdict verdict, @Nullable Throwable thrown) {
        if (request.getAttribute(OPEN) instanceof Open open) {
            open.verdicts().add(verdict);
        } else {
            verdict.settle(thrown == null || !ClientErrors.is4xx(thrown));
        }
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!needed) {
            chain.doFilter(request, response);
            return;
        }
        List<Verdict> verdicts = new ArrayList<>();
        request.setAttribute(OPEN, new Open(verdicts));
        boolean failed = true;
        try {
            chain.doFilter(request, response);
            failed = !verdicts.isEmpty() && ((HttpServletResponse) response).getStatus() / 100 != 4;
        } finally {
            for (Verdict verdict : verdicts) {
                verdict.settle(failed);
            }
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
