package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.internal.queue.Handles;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Stripes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A thread while it works for a pool: what it runs, since when, and what it waits for. Only that thread writes here;
 * diagnosis reads.
 *
 * <p>What it runs is an <em>item</em>: a {@link Task}, or a bare {@code Runnable} that needs no future, context, clock or
 * listener, and so needs no allocation either.
 */
public final class Runner {

    private static final int MOST_FRAMES = 40;
    private static final ThreadLocal<@Nullable Runner> CURRENT = new ThreadLocal<>();
    private static final VarHandle ITEM = Handles.field(MethodHandles.lookup(), "item", Object.class);

    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Host host;
    private final DeferredStages deferredStages = new DeferredStages();
    private final @Nullable Waits waits;
    private final Stripes.@Nullable Stripe stripe;

    @SuppressWarnings("UnusedVariable") // Through ITEM.
    private @Nullable Object item;

    /** Published by the item. An untimed item inherits the last reading, which in a flood is moments old. */
    private long startedAt;

    // Bare items come in runs of one class.
    private @Nullable Class<?> lastClass;

    @SuppressWarnings("NullAway.Init")
    private Label lastLabel;

    private volatile Thread thread = Thread.currentThread();
    private volatile Waits.@Nullable Wait wait;

    private Runner(Host host, @Nullable Waits waits, Stripes.@Nullable Stripe stripe) {
        this.stripe = stripe;
        this.host = host;
        this.waits = waits;
    }

    /** Makes this thread one of the pool's, until {@link #detach}. One that will run many items counts on its own. */
    public static Runner attach(Host host, Waits waits, boolean manyItems) {
        return new Runner(host, waits, manyItems ? host.statistics().stripes().borrow() : null).moveHere();
    }

    /** Goes on in the current thread, between two items. Any earlier thread is about to end. */
    public Runner moveHere() {
        thread = Thread.currentThread();
        CURRENT.set(this);
        Mdc.reset();
        return this;
    }

    /** A thread that runs one task for the pool but is not the pool's, as under {@code caller-runs}. */
    static Runner guest(Host host) {
        return new Runner(host, null, null);
    }

    public static @Nullable Runner current() {
        return CURRENT.get();
    }

    public void detach() {
        CURRENT.remove();
        if (stripe != null) {
            stripe.giveBack();
        }
    }

    /** Runs a bare item, and returns with it counted. */
    public void run(Runnable bare) {
        if (bare.getClass() != lastClass) {
            lastLabel = host.statistics().labelOf(bare);
            lastClass = bare.getClass();
        }
        Label label = lastLabel;
        begin(bare);
        Outcome outcome = Outcome.SUCCEEDED;
        try {
            bare.run();
        } catch (Throwable thrown) {
            outcome = judge(label, Context.EMPTY, thrown);
        }
        end();
        count(label, outcome);
    }

    void count(Label label, Outcome outcome) {
        label.count(outcome, stripe);
    }

    /** Logs what a task threw, unless that only says that something was cancelled. */
    Outcome judge(Label label, Context context, Throwable thrown) {
        Throwable failure = Failures.unwrap(thrown);
        if (failure instanceof CancellationException) {
            return Outcome.CANCELLED;
        }
        host.log().taskFailed(label.name(), context, failure);
        if (failure instanceof Error) {
            try {
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            } catch (Throwable trouble) {
                host.log().troubleWith("the uncaught-exception handler", trouble);
            }
        }
        return Outcome.FAILED;
    }

    /** Undoes what a task or its future's callbacks left on the thread, apart from an interrupt. */
    public void tidy() {
        Mdc.reset();
        restoreLoader();
    }

    void restoreLoader() {
        Thread own = Thread.currentThread();
        if (own.getContextClassLoader() != loader) {
            own.setContextClassLoader(loader);
        }
    }

    public void readClock(long now) {
        startedAt = now;
        VarHandle.storeStoreFence(); // Ahead of the item, or run-timeout could judge a task by its predecessor's start.
    }

    void begin(Object next) {
        ITEM.setOpaque(this, next);
    }

    void end() {
        ITEM.setOpaque(this, null);
    }

    public @Nullable Object item() {
        return ITEM.getAcquire(this);
    }

    /** Read this after the item: it is then that item's start, or a later one. */
    public long startedAt() {
        return startedAt;
    }

    /** The name of the item, or of what the thread does between items. */
    public String itemName() {
        Object current = item();
        return current == null
                ? "(callbacks of a future)"
                : host.labelOfItem(current).name();
    }

    /** The top of the thread's stack. */
    public List<StackTraceElement> frames() {
        return Arrays.stream(thread.getStackTrace()).limit(MOST_FRAMES).toList();
    }

    /** The same without the frames of the JDK and of Weir at the top, so that it begins in the user's code. */
    public List<StackTraceElement> userFrames() {
        return Arrays.stream(thread.getStackTrace())
                .dropWhile(frame -> "java.base".equals(frame.getModuleName())
                        || frame.getClassName().startsWith("dev.weir.internal."))
                .limit(MOST_FRAMES)
                .toList();
    }

    public DeferredStages deferredStages() {
        return deferredStages;
    }

    public Thread thread() {
        return thread;
    }

    @SuppressWarnings("ReferenceEquality") // Two pools may have one name.
    public boolean serves(Host pool) {
        return host == pool;
    }

    boolean isGuest() {
        return waits == null;
    }

    public @Nullable Waits waits() {
        return waits;
    }

    public Waits.@Nullable Wait currentWait() {
        return wait;
    }

    public void setWait(Waits.@Nullable Wait wait) {
        this.wait = wait;
    }
}
