package leafcutter.storm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.utils.Time;

/**
 * How simulated WordCounts run on simulated machines, and what agents and Storm would report of that. The scheduler
 * sees only the reports. Its own model is not used here, so that it can be wrong.
 */
final class Machines {
    private static final GlobalStreamId PAGES = new GlobalStreamId("read", "default");
    private static final GlobalStreamId WORDS = new GlobalStreamId("split", "default");
    private static final double IDLE_CORES = 0.02;
    private static final double WORKER_MB = 300;
    private static final double NOISE = 0.05;

    /** What others use is in cores, MB and Mbit/s. */
    static final class Host {
        double cores = 4;
        double speed = 1;
        /** What its agent takes its speed to be. */
        double guess = 1;
        double memory = 16_384;
        double network = 1000;
        double othersCores;
        double othersMemory = 1000;
        double othersNetwork;
    }

    /** What one executor needs at an input of 1, on a host of speed 1. */
    static final class Job {
        final Map<String, Double> cores = new HashMap<>(Map.of("read", 0.0, "split", 0.6, "count", 0.3));
        double memory = 200;
        double networkPerCore = 20;
        double input = 1;
        /** What each worker's JVM uses however little it gets done. */
        double upkeep;
        /** On a full host, its executors wait for a core so many times as long as they work. */
        double waiting = 1.5;
    }

    /** One topology's workers on one host, and what they would use if nothing held them back. */
    record Part(String topology, String host, double cores, double thread, double memory, double network) {}

    /** @param paces the share of its input that each topology keeps up with */
    record Moment(Map<String, List<Part>> parts, Map<String, Double> paces) {}

    final Map<String, Host> hosts = new TreeMap<>();
    final Map<String, Job> jobs = new TreeMap<>();
    private final Random random = new Random(1);

    /** Everyone on a host is slowed alike, and a topology's slowest host sets its pace. */
    Moment run(Map<String, TopologyDetails> topologies, Map<String, Layout> layouts, Set<String> stopped) {
        Map<String, List<Part>> parts = new HashMap<>();
        Map<String, Double> paces = new HashMap<>();
        layouts.forEach((id, layout) -> {
            paces.put(id, stopped.contains(id) || layout.size() == 0 ? 0.0 : 1.0);
            for (String host : layout.supervisors()) {
                parts.computeIfAbsent(host, key -> new ArrayList<>()).add(part(topologies.get(id), layout, host));
            }
        });
        parts.forEach((id, there) -> {
            Host host = hosts.get(id);
            double cpu = host.cores / (host.othersCores + there.stream().mapToDouble(Part::cores).sum());
            double link = host.network / (host.othersNetwork + there.stream().mapToDouble(Part::network).sum());
            double swapping = freeMemory(host, there) < 0.02 ? 0.3 : 1;
            for (Part part : there) {
                paces.merge(part.topology(), swapping * Math.min(Math.min(cpu, link), Math.min(1 / part.thread(), 1)),
                        Math::min);
            }
        });
        return new Moment(parts, paces);
    }

    private Part part(TopologyDetails topology, Layout layout, String host) {
        Job job = jobs.get(topology.getId());
        List<ExecutorDetails> executors = layout.executorsOn(host);
        var work = executors.stream().mapToDouble(e -> job.input * job.cores.get(topology.getComponentFromExecutor(e)))
                .summaryStatistics();
        double speed = hosts.get(host).speed;
        return new Part(topology.getId(), host, (work.getSum() + IDLE_CORES * executors.size()) / speed,
                work.getMax() / speed,
                WORKER_MB * layout.on(host).size() + job.memory * executors.size(), job.networkPerCore * work.getSum());
    }

    private static double freeMemory(Host host, List<Part> there) {
        return Math.max(1 - (host.othersMemory + there.stream().mapToDouble(Part::memory).sum()) / host.memory, 0);
    }

    private double busyShare(Moment moment, String id) {
        Host host = hosts.get(id);
        double cores = moment.parts().getOrDefault(id, List.of()).stream()
                .mapToDouble(part -> part.cores() * moment.paces().get(part.topology())).sum();
        return Math.min((cores + host.othersCores) / host.cores, 1);
    }

    JsonNode report(Moment moment, String id) {
        Host host = hosts.get(id);
        List<Part> there = moment.parts().getOrDefault(id, List.of());
        ObjectNode node = JsonNodeFactory.instance.objectNode().put("host", Agents.host(id)).put("cores", host.cores)
                .put("speed", host.guess).put("memoryMb", host.memory).put("networkMbps", host.network)
                .put("reportedAt", Instant.ofEpochMilli(Time.currentTimeMillis()).toString());
        double cores = noisy(host.othersCores);
        double network = noisy(host.othersNetwork);
        for (Part part : there) {
            double upkeep = jobs.get(part.topology()).upkeep;
            double pace = noisy(moment.paces().get(part.topology()));
            node.withArrayProperty("stormWorkers").addObject().put("topology", part.topology()).put("supervisor", id)
                    .put("cores", pace * part.cores() + upkeep).put("memoryMb", part.memory())
                            .put("networkMbps", pace * part.network());
            cores += pace * part.cores() + upkeep;
            network += pace * part.network();
        }
        node.putObject("free").put("cpu", Math.max(1 - cores / host.cores, 0)).put("memory", freeMemory(host, there))
                .put("disk", 1).put("network", Math.max(1 - network / host.network, 0));
        return node;
    }

    Map<ExecutorDetails, Meter.Rates> rates(Moment moment, TopologyView view) {
        Job job = jobs.get(view.id());
        double input = job.input * moment.paces().get(view.id());
        Map<ExecutorDetails, Meter.Rates> rates = new HashMap<>();
        view.running().supervisorByExecutor().forEach((executor, host) -> {
            String component = view.component(executor);
            double waiting = 1 + job.waiting * Math.pow(busyShare(moment, host), 4);
            double busy = noisy(input * job.cores.get(component) / hosts.get(host).speed * waiting);
            Map<GlobalStreamId, Double> pages = Map.of(PAGES, 100 * input);
            Map<GlobalStreamId, Double> words = Map.of(WORDS, 1000 * input);
            rates.put(executor, switch (component) {
                case "read" -> new Meter.Rates(Map.of(), pages, 0);
                case "split" -> new Meter.Rates(pages, words, busy);
                default -> new Meter.Rates(words, Map.of(), busy);
            });
        });
        return rates;
    }

    private double noisy(double value) {
        return value * Math.exp(NOISE * random.nextGaussian());
    }
}
