package leafcutter.storm;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How fast each host's cores are. The agent's own measurement is the first guess. It is corrected by the time that
 * one and the same component takes for a tuple on different hosts. All is kept as logarithms.
 */
final class Speeds {
    /** The share of a difference that one round learns. */
    private static final double RATE = 0.15;
    /** Figures that rest on this much work count half, as Storm samples few tuples of a nearly idle executor. */
    private static final double HALF_TRUSTED_CORES = 0.05;
    /** A larger difference is more likely in the tuples than in the hosts. */
    private static final double MOST_CORRECTION = Math.log(4);

    /** What a component's executors on one host did: the cores that they used in {@code execute}, for these tuples. */
    record Sample(String component, String host, double cores, double tuples) {}

    private final Map<String, Double> guesses = new HashMap<>();
    /** Kept while nothing runs on the host, or work would keep going back to a slow one. */
    private final Map<String, Double> corrections = new HashMap<>();

    /** Over the average host's. */
    double of(String host) {
        return Math.exp(guesses.getOrDefault(host, 0.0) + corrections.getOrDefault(host, 0.0));
    }

    void guess(Collection<String> hosts, Map<String, AgentLoads.Load> loads) {
        guesses.clear();
        hosts.stream().filter(host -> loads.containsKey(host) && loads.get(host).speed() > 0)
                .forEach(host -> guesses.put(host, Math.log(loads.get(host).speed())));
        double mean = guesses.values().stream().mapToDouble(Double::doubleValue).average().orElse(0);
        guesses.replaceAll((host, guess) -> guess - mean);
        if (corrections.size() > Limits.MAX_REMEMBERED_HOSTS) corrections.keySet().retainAll(hosts);
    }

    void learn(List<Sample> samples) {
        Map<String, Double> errors = new HashMap<>();
        Map<String, Double> weights = new HashMap<>();
        for (List<Sample> alike : samples.stream()
                .filter(sample -> sample.cores() > 0 && sample.tuples() > 0)
                .collect(groupingBy(Sample::component)).values()) {
            if (alike.size() < 2) continue;
            double usual = alike.stream().mapToDouble(sample -> sample.cores() * cost(sample)).sum()
                    / alike.stream().mapToDouble(Sample::cores).sum();
            for (Sample sample : alike) {
                errors.merge(sample.host(), sample.cores() * (usual - cost(sample)), Double::sum);
                weights.merge(sample.host(), sample.cores(), Double::sum);
            }
        }
        errors.replaceAll((host, error) -> RATE * error / (weights.get(host) + HALF_TRUSTED_CORES));
        // Only differences can be seen, so these hosts together keep their place among the others.
        double drift = errors.values().stream().mapToDouble(Double::doubleValue).average().orElse(0);
        errors.forEach((host, step) -> corrections.put(host, Math.max(-MOST_CORRECTION,
                Math.min(corrections.getOrDefault(host, 0.0) + step - drift, MOST_CORRECTION))));
    }

    /** What a tuple would take on the average host, if this host's speed is as believed. */
    private double cost(Sample sample) {
        return Math.log(sample.cores() / sample.tuples() * of(sample.host()));
    }
}
