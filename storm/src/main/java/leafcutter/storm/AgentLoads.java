package leafcutter.storm;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.apache.storm.utils.Time;

/** What the agents last told Leafcutter about each host. */
final class AgentLoads {
    private static final Duration STALE = Duration.ofMinutes(2);
    /** CPU and network are averaged over as many rounds as executors' rates are. */
    private static final int ROUNDS = 3;

    /** The free share of each resource. */
    record Free(double cpu, double memory, double disk, double network) {}

    record Owner(String topologyId, String supervisor) {}

    /** What worker processes use: the host's cores, MB, and Mbit/s or NaN if the agent may not see that. */
    record Use(double cores, double memory, double network) {}

    /** The speed, the memory in MB and the network in Mbit/s are 0 if the agent does not report them. */
    record Load(
            double cores, Free free, double speed, double memory, double network, Map<Owner, Use> workers,
            Instant reportedAt) {
        double usedCores() {
            return cores * (1 - free.cpu());
        }
    }

    private final LeafcutterClient client;
    private final Deque<Map<String, Load>> recent = new ArrayDeque<>();

    AgentLoads(LeafcutterClient client) {
        this.client = client;
    }

    static String key(String host) {
        return host.toLowerCase(Locale.ROOT);
    }

    Map<String, Load> read() throws PlanningException {
        Map<String, Load> latest = new HashMap<>();
        Instant oldest = Instant.ofEpochMilli(Time.currentTimeMillis()).minus(STALE);
        try {
            for (JsonNode node : client.nodes()) {
                Load load = load(node);
                if (load.reportedAt().isBefore(oldest)) continue;
                latest.merge(key(node.path("host").asText()), load,
                        (one, other) -> one.reportedAt().isAfter(other.reportedAt()) ? one : other);
            }
        } catch (PlanningException outage) {
            recent.clear();
            throw outage;
        }
        recent.addLast(latest);
        if (recent.size() > ROUNDS) recent.removeFirst();
        Map<String, Load> smoothed = new HashMap<>();
        latest.forEach((host, load) -> smoothed.put(host,
                smoothed(load, recent.stream().map(round -> round.get(host)).filter(Objects::nonNull).toList())));
        return smoothed;
    }

    private static Load smoothed(Load last, List<Load> seen) {
        Free free = new Free(mean(seen, load -> load.free().cpu()), last.free().memory(), last.free().disk(),
                mean(seen, load -> load.free().network()));
        Use none = new Use(0, 0, 0);
        Map<Owner, Use> workers = new HashMap<>();
        last.workers().forEach((owner, use) -> workers.put(owner, new Use(
                mean(seen, load -> load.workers().getOrDefault(owner, none).cores()),
                use.memory(),
                mean(seen, load -> load.workers().getOrDefault(owner, none).network()))));
        return new Load(last.cores(), free, last.speed(), last.memory(), last.network(), workers, last.reportedAt());
    }

    private static double mean(List<Load> loads, ToDoubleFunction<Load> figure) {
        double sum = 0;
        for (Load load : loads) sum += figure.applyAsDouble(load);
        return sum / loads.size();
    }

    private static Load load(JsonNode node) throws PlanningException {
        double cores = amount(node, "cores", 0);
        if (cores == 0) throw LeafcutterClient.nonsense("a node has no cores");
        JsonNode free = node.path("free");
        Map<Owner, Use> workers = new HashMap<>();
        for (JsonNode worker : node.path("stormWorkers")) {
            workers.put(new Owner(worker.path("topology").asText(), worker.path("supervisor").asText()), new Use(
                    amount(worker, "cores", 0), amount(worker, "memoryMb", 0), amount(worker, "networkMbps", Double.NaN)));
        }
        try {
            return new Load(cores,
                    new Free(share(free, "cpu"), share(free, "memory"), share(free, "disk"), share(free, "network")),
                    amount(node, "speed", 0), amount(node, "memoryMb", 0), amount(node, "networkMbps", 0), workers,
                    Instant.parse(node.path("reportedAt").asText()));
        } catch (DateTimeParseException fault) {
            throw LeafcutterClient.nonsense("a node has no time of report");
        }
    }

    private static double amount(JsonNode node, String name, double ifMissing) throws PlanningException {
        JsonNode amount = node.path(name);
        if (amount.isMissingNode()) return ifMissing;
        double value = amount.doubleValue();
        if (amount.isNumber() && value >= 0 && Double.isFinite(value)) return value;
        throw LeafcutterClient.nonsense("a node's " + name + " is not an amount");
    }

    private static double share(JsonNode free, String resource) throws PlanningException {
        JsonNode share = free.path(resource);
        if (share.isNumber() && share.doubleValue() >= 0 && share.doubleValue() <= 1) return share.doubleValue();
        throw LeafcutterClient.nonsense("a node's free " + resource + " is not from 0 to 1");
    }
}
