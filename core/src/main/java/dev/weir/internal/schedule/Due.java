package dev.weir.internal.schedule;

import dev.weir.internal.time.Clock;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;

/** Something that is to happen at a time on the {@link Clock}. */
interface Due extends Delayed {

    long due();

    @Override
    default long getDelay(TimeUnit unit) {
        return unit.convert(due() - Clock.now(), TimeUnit.NANOSECONDS);
    }

    @Override
    default int compareTo(Delayed other) {
        return other instanceof Due ours
                ? Long.compare(due(), ours.due())
                : Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
