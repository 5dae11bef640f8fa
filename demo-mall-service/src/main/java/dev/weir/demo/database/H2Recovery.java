package dev.weir.demo.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparingLong;
import static org.h2.mvstore.DataUtils.parseHexLong;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.mvstore.DataUtils;

/**
 * Points the header of an H2 file at the last commit, before H2 opens the file.
 *
 * <p>H2 writes each commit as a <em>chunk</em>. To find the last one after a crash, it starts at the chunk that the file
 * header names, and follows each chunk's guess of where the next would go. After a wrong guess, H2 2.5 rewrites the
 * header with the chunk <em>before</em> the new one. So the new chunk and those after it are in the file, but are not found.
 * Guesses go wrong once space is reused, which starts after 45 seconds.
 *
 * <p>H2's own recovery mode finds them, but it takes the highest version, and not the latest time. In a file that has
 * lost commits before, that can be one of the lost chunks, whose pages have since been overwritten.
 *
 * <p>It is safe to be killed here: the next start finds the same chunk, and does what is left.
 */
final class H2Recovery {

    private static final int BLOCK_SIZE = 4096;
    private static final int HEADER_COPIES = 2;
    private static final int FOOTER_SIZE = 128;
    private static final Pattern CHUNK_HEADER =
            Pattern.compile("chunk:(\\p{XDigit}+),len:(\\p{XDigit}+),\\S*?time:(\\p{XDigit}+),version:(\\p{XDigit}+)");

    private record Chunk(long block, long id, long time, long version) {}

    private H2Recovery() {}

    static void recover(Path path) throws IOException {
        if (!Files.exists(path)) {
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            if (file.getChannel().tryLock() == null) {
                throw new IOException(path + " is in use. Stop the other shop, or set another mall.data-folder.");
            }
            List<Chunk> chunks = completeChunks(file);
            if (chunks.isEmpty() || !read(file, 0, BLOCK_SIZE).startsWith("H:2,")) {
                // New or damaged, which is for H2 to handle.
                return;
            }
            Chunk last = Collections.max(chunks, comparingLong(Chunk::time).thenComparingLong(Chunk::version));
            for (Chunk chunk : chunks) {
                if (chunk.version() > last.version()) {
                    // Lost in an earlier crash. H2 would take it for a successor of the last commit.
                    write(file, chunk.block(), "\n");
                }
            }
            pointHeaderAt(last, file);
        }
    }

    /** A chunk is written from its header to its footer, so one that was cut short has no footer. */
    private static List<Chunk> completeChunks(RandomAccessFile file) throws IOException {
        List<Chunk> chunks = new ArrayList<>();
        long blocks = file.length() / BLOCK_SIZE;
        for (long block = HEADER_COPIES; block < blocks; block++) {
            Matcher header = CHUNK_HEADER.matcher(read(file, block * BLOCK_SIZE, BLOCK_SIZE));
            if (!header.lookingAt()) {
                continue;
            }
            long end = block + parseHexLong(header.group(2));
            String footer = "chunk:%s,len:%s,version:%s,".formatted(header.group(1), header.group(2), header.group(4));
            if (end <= blocks
                    && read(file, end * BLOCK_SIZE - FOOTER_SIZE, FOOTER_SIZE).startsWith(footer)) {
                chunks.add(new Chunk(
                        block,
                        parseHexLong(header.group(1)),
                        parseHexLong(header.group(3)),
                        parseHexLong(header.group(4))));
            }
        }
        return chunks;
    }

    private static void pointHeaderAt(Chunk chunk, RandomAccessFile file) throws IOException {
        HashMap<String, String> fields =
                DataUtils.parseMap(read(file, 0, BLOCK_SIZE).lines().findFirst().orElseThrow());
        // With this mark, H2 falls back to an older commit if the last one lists a dead chunk that was overwritten.
        fields.remove("clean");
        fields.remove("fletcher");
        fields.put("block", Long.toHexString(chunk.block()));
        fields.put("chunk", Long.toHexString(chunk.id()));
        fields.put("version", Long.toHexString(chunk.version()));
        StringBuilder header = DataUtils.appendMap(new StringBuilder(), fields);
        byte[] bytes = header.toString().getBytes(ISO_8859_1);
        DataUtils.appendMap(header, "fletcher", DataUtils.getFletcher32(bytes, 0, bytes.length));
        String block = header + "\n" + "\0".repeat(BLOCK_SIZE - header.length() - 1);
        write(file, 0, block.repeat(HEADER_COPIES));
    }

    private static String read(RandomAccessFile file, long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(position);
        file.readFully(bytes);
        return new String(bytes, ISO_8859_1);
    }

    private static void write(RandomAccessFile file, long block, String text) throws IOException {
        file.seek(block * BLOCK_SIZE);
        file.write(text.getBytes(ISO_8859_1));
    }
}
