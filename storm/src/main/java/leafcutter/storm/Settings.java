package leafcutter.storm;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.DaemonConfig;

/** The {@code leafcutter.*} keys of storm.yaml. The token stays in a file, as Nimbus logs and serves its settings. */
record Settings(
        URI url,
        Path tokenFile,
        String cluster,
        String algorithm,
        boolean adviseOnly,
        double threshold,
        Duration sustain,
        Duration coolDown,
        Duration firstPlanWait,
        Duration timeout,
        Duration solveTime,
        Duration round) {

    static final String URL = "leafcutter.url";
    static final String TOKEN_FILE = "leafcutter.token.file";
    static final String CLUSTER = "leafcutter.cluster";
    static final String ALGORITHM = "leafcutter.algorithm";
    static final String MODE = "leafcutter.mode";
    static final String REPLACES = "leafcutter.replaces";
    static final String THRESHOLD = "leafcutter.move.threshold";
    static final String SUSTAIN = "leafcutter.move.sustain.secs";
    static final String COOL_DOWN = "leafcutter.move.cooldown.secs";
    static final String WAIT = "leafcutter.wait.secs";
    static final String TIMEOUT = "leafcutter.timeout.secs";
    static final String SOLVE_TIME = "leafcutter.solve.ms";
    /** A key of a supervisor's {@code supervisor.scheduler.meta}. */
    static final String AGENT_HOST = "leafcutter.host";

    private static final Set<String> KEYS = Set.of(
            URL, TOKEN_FILE, CLUSTER, ALGORITHM, MODE, REPLACES, THRESHOLD, SUSTAIN, COOL_DOWN, WAIT, TIMEOUT, SOLVE_TIME);
    private static final List<String> ALGORITHMS = List.of("auto", "paper", "standard", "greedy", "round-robin");
    private static final int WEEK = 7 * 24 * 3600;

    /** @throws IllegalArgumentException naming the setting that is wrong */
    static Settings read(Map<String, Object> conf) {
        for (String key : conf.keySet()) {
            // A misspelt leafcutter.mode would otherwise move a cluster that was only to be advised.
            if (key.startsWith("leafcutter.") && !KEYS.contains(key)) {
                throw new IllegalArgumentException(key + " is not a setting of this scheduler");
            }
        }
        choice(conf, REPLACES, List.of("default", "resource-aware"));
        return new Settings(
                url(text(conf, URL, null)),
                Path.of(text(conf, TOKEN_FILE, null)),
                text(conf, CLUSTER, "storm"),
                choice(conf, ALGORITHM, ALGORITHMS),
                choice(conf, MODE, List.of("apply", "advise")).equals("advise"),
                number(conf, THRESHOLD, 0.1, 0.01, 1),
                seconds(conf, SUSTAIN, 180, 0),
                seconds(conf, COOL_DOWN, 600, 0),
                seconds(conf, WAIT, 25, 1),
                seconds(conf, TIMEOUT, 5, 1),
                Duration.ofMillis((long) number(conf, SOLVE_TIME, 500, 1, 30_000)),
                seconds(conf, DaemonConfig.NIMBUS_MONITOR_FREQ_SECS, 10, 1));
    }

    private static URI url(String text) {
        if (!text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
            throw new IllegalArgumentException(URL + " must be an http or https address, such as https://host:8080");
        }
        return URI.create(text.endsWith("/") ? text : text + "/");
    }

    private static String text(Map<String, Object> conf, String key, String standard) {
        Object value = conf.getOrDefault(key, standard);
        if (value == null || value.toString().isBlank()) throw new IllegalArgumentException(key + " is not set");
        return value.toString();
    }

    private static String choice(Map<String, Object> conf, String key, List<String> choices) {
        String value = text(conf, key, choices.get(0));
        if (choices.contains(value)) return value;
        throw new IllegalArgumentException(key + " must be one of " + choices + ", not " + value);
    }

    private static Duration seconds(Map<String, Object> conf, String key, int standard, int least) {
        return Duration.ofMillis((long) (1000 * number(conf, key, standard, least, WEEK)));
    }

    private static double number(Map<String, Object> conf, String key, double standard, Number least, int most) {
        Object value = conf.getOrDefault(key, standard);
        if (value instanceof Number n && n.doubleValue() >= least.doubleValue() && n.doubleValue() <= most) {
            return n.doubleValue();
        }
        throw new IllegalArgumentException(key + " must be a number from " + least + " to " + most + ", not " + value);
    }
}
