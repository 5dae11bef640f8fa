/** jcstress tests, which look for the reorderings of real hardware that a model checker assumes away. */
package dev.weir.benchmarks.stress;
