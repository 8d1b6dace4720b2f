package leafcutter.storm.wordcount;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Lines that outlive the worker that writes them. Each is one write, so a killed worker leaves no half line. */
final class Log {
    private final FileOutputStream file;

    Log(Path path) {
        try {
            file = new FileOutputStream(path.toFile(), true);
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    void append(String line) {
        try {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }

    static List<String> read(Path path) {
        try {
            return Files.readAllLines(path);
        } catch (IOException fault) {
            throw new UncheckedIOException(fault);
        }
    }
}
