/** What an H2 file needs to keep every commit when the process is killed. PostgreSQL needs none of it. */
@NullMarked
package dev.weir.demo.database;

import org.jspecify.annotations.NullMarked;
