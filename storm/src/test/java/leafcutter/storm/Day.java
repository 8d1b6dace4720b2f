package leafcutter.storm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.SupervisorDetails;

/** A seeded day on unequal machines, replayed through the real planner. bench/storm/day.ts runs it at full size. */
public final class Day {
    private static final int HOUR = 3600;
    /** After the day nothing changes any more, so the moves must come to an end. */
    private static final int STILL_HOURS = 2;
    /** With the default, most of a replay would be spent in the solver. */
    private static final int SOLVE_MS = 20;

    private record Event(long second, String host, Runnable change) {}

    final SimulatedCluster cluster;
    private final Random random;
    private final int hours;
    private final List<Event> events = new ArrayList<>();
    private final Map<String, Double> phases = new TreeMap<>();
    private final Map<String, Layout> stormsOwn = new HashMap<>();
    private final List<SimulatedCluster.Timing> timings = new ArrayList<>();
    private final List<Double> paces = new ArrayList<>();
    private final List<Double> stormsPaces = new ArrayList<>();

    Day(SimulatedCluster cluster, long seed, int supervisors, int topologies, int hours) {
        this.cluster = cluster;
        this.hours = hours;
        random = new Random(seed);
        for (int i = 0; i < supervisors; i++) addHost();
        for (int i = 0; i < topologies; i++) addTopology("t" + i, i % 3 == 0);
        double hostDays = supervisors * hours / 24.0;
        addTroubles(0.5 * hostDays, 1, 4, host -> host.othersCores = 0.8 * host.cores);
        addTroubles(1.5 * hostDays, 1 / 120.0, 1 / 30.0, host -> host.othersCores = host.cores);
        addTroubles(0.1 * hostDays, 1, 4, host -> host.othersMemory = 0.93 * host.memory);
        addTroubles(0.1 * hostDays, 1, 4, host -> host.othersNetwork = 0.98 * host.network);
        for (int i = 0; i < Math.ceil(0.025 * hostDays); i++) addOutage("s" + i);
    }

    private void addHost() {
        double cores = List.of(4, 8, 16).get(random.nextInt(3));
        Machines.Host host = cluster.host(cluster.addSupervisor(4,
                Map.of(Declarations.CPU, 100 * cores, Declarations.MEMORY, 3072 * cores)));
        host.cores = cores;
        host.memory = 4096 * cores;
        host.speed = 0.6 + 0.8 * random.nextDouble();
        host.guess = host.speed * Math.exp(0.2 * random.nextGaussian());
    }

    private void addTopology(String id, boolean declares) {
        int workers = 4 + random.nextInt(7);
        cluster.submit(id, workers, 2 * workers, !declares
                ? Map.of() : Map.of(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, 30.0,
                Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, 1536.0, Config.TOPOLOGY_RAS_CONSTRAINTS,
                        Map.of("split", Map.of("maxNodeCoLocationCnt", 4))));
        cluster.job(id).cores.putAll(Map.of("split", 0.3 + 0.4 * random.nextDouble(), "count",
                0.1 + 0.4 * random.nextDouble()));
        phases.put(id, 0.25 * random.nextDouble());
    }

    private void addTroubles(double count, double leastHours, double mostHours, Consumer<Machines.Host> trouble) {
        for (int i = 0; i < Math.ceil(count); i++) {
            String id = "s" + random.nextInt(cluster.supervisors.size());
            Machines.Host host = cluster.host(id);
            Machines.Host troubled = new Machines.Host();
            troubled.cores = host.cores;
            troubled.memory = host.memory;
            troubled.othersMemory = 0;
            trouble.accept(troubled);
            Consumer<Integer> add = sign -> {
                host.othersCores = Math.max(host.othersCores + sign * troubled.othersCores, 0);
                host.othersMemory += sign * troubled.othersMemory;
                host.othersNetwork = Math.max(host.othersNetwork + sign * troubled.othersNetwork, 0);
            };
            during(id, leastHours + (mostHours - leastHours) * random.nextDouble(), () -> add.accept(1), () ->
                    add.accept(-1));
        }
    }

    private void addOutage(String id) {
        SupervisorDetails supervisor = cluster.supervisors.get(id);
        during(id, 0.5, () -> cluster.loseSupervisor(id), () -> cluster.supervisors.put(id, supervisor));
    }

    private void during(String host, double length, Runnable begin, Runnable end) {
        long second = 60 + (long) (random.nextDouble() * (hours * HOUR - 60));
        events.add(new Event(second, host, begin));
        if (second + length * HOUR < hours * HOUR) events.add(new Event(second + (long) (length * HOUR), host, end));
    }

    void run() {
        placeAsStormWould();
        while (cluster.second() < (long) (hours + STILL_HOURS) * HOUR) {
            long now = cluster.second();
            events.stream().filter(event -> event.second() >= now && event.second() < now + SimulatedCluster.ROUND_SECONDS)
                    .forEach(event -> event.change().run());
            // The day begins and ends near its peak, so that the still hours are busy ones.
            double time = Math.min(now / (double) (hours * HOUR), 1);
            phases.forEach((id, phase) -> cluster.job(id).input =
                    0.7 + 0.3 * Math.cos(2 * Math.PI * (time + phase - 0.125)));
            cluster.round();
            timings.add(cluster.timing);
            paces.add(mean(cluster.moment));
            if (now % 60 == 0) stormsPaces.add(mean(cluster.machines.run(cluster.topologies, stormsOwn, Set.of())));
        }
    }

    /** For comparison. It stays so all day, and is spared the outages. */
    private void placeAsStormWould() {
        Cluster state = cluster.state();
        try (StormSchedulers storm = new StormSchedulers(cluster.conf, new StormMetricsRegistry())) {
            Set<String> binding = storm.binding(state);
            storm.inOrder(state, binding).forEach(topology -> storm.place(state, topology, binding, ""));
        }
        cluster.topologies.keySet().forEach(id -> stormsOwn.put(id, Layout.in(state, id)));
    }

    private static double mean(Machines.Moment moment) {
        return moment.paces().values().stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    double pace() {
        return paces.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    double stormsPace() {
        return stormsPaces.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    long movesInLastHour() {
        return cluster.moves.stream().filter(move -> move.second() > cluster.second() - HOUR).count();
    }

    /** Moves that bring a topology back to a host that it left in the last hour. */
    List<SimulatedCluster.Move> returns() {
        return cluster.moves.stream().filter(move -> undoneBy(move).findAny().isPresent()).toList();
    }

    /** Those for which the scheduler alone is to blame: nothing has happened on the hosts that they change. */
    List<SimulatedCluster.Move> oscillations() {
        return returns().stream().filter(move -> undoneBy(move).anyMatch(earlier ->
                Stream.concat(move.from().missingFrom(move.to()).stream(), move.to().missingFrom(move.from()).stream())
                        .allMatch(worker -> isQuiet(worker.supervisor(), earlier, move))))
                .toList();
    }

    private Stream<SimulatedCluster.Move> undoneBy(SimulatedCluster.Move move) {
        return cluster.moves.stream().filter(earlier -> earlier.topology().equals(move.topology())
                && earlier.second() < move.second() && move.second() - earlier.second() < HOUR
                && only(earlier.from(), earlier.to()).anyMatch(only(move.to(), move.from()).toList()::contains));
    }

    private static Stream<String> only(Layout in, Layout notIn) {
        return in.supervisors().stream().filter(host -> !notIn.supervisors().contains(host));
    }

    /** No trouble began or ended there, from the minute whose figures led to the first move. */
    private boolean isQuiet(String host, SimulatedCluster.Move from, SimulatedCluster.Move to) {
        return events.stream().noneMatch(event ->
                event.host().equals(host) && event.second() >= from.second() - 60 && event.second() <= to.second());
    }

    private String milliseconds(ToLongFunction<SimulatedCluster.Timing> part) {
        long[] times = timings.stream().mapToLong(part).sorted().toArray();
        return String.format("%.1f, %.1f, %.0f", times[times.length / 2] / 1e6, times[times.length * 99 / 100] / 1e6,
                times[times.length - 1] / 1e6);
    }

    /** The arguments are a folder, the seed, and the numbers of supervisors, topologies and hours. */
    public static void main(String[] arguments) throws IOException {
        int[] numbers = Arrays.stream(arguments).skip(1).mapToInt(Integer::parseInt).toArray();
        try (SimulatedCluster cluster = new SimulatedCluster(Path.of(arguments[0]))) {
            cluster.conf.put(Settings.SOLVE_TIME, SOLVE_MS);
            Day day = new Day(cluster, numbers[0], numbers[1], numbers[2], numbers[3]);
            day.run();
            Map<String, Long> byTopology = new TreeMap<>();
            cluster.moves.forEach(move -> byTopology.merge(move.topology(), 1L, Long::sum));
            Stream.of(
                    "Figure | Measured",
                    "--- | ---",
                    "Rounds | " + day.timings.size(),
                    "Executors | " + cluster.topologies.values().stream().mapToInt(any -> any.getExecutors().size()).sum(),
                    "In Nimbus's round: median, 99th percentile, most (ms) | "
                            + day.milliseconds(SimulatedCluster.Timing::scheduling),
                    "In the background, without the solver | " + day.milliseconds(time -> time.planning() - time.solving()),
                    "In the background, with the solver | " + day.milliseconds(SimulatedCluster.Timing::planning),
                    "Problems solved | " + cluster.problemsSolved,
                    "Moves | " + cluster.moves.size(),
                    "Workers restarted by them | "
                            + cluster.moves.stream().mapToInt(move -> move.from().missingFrom(move.to()).size()).sum(),
                    "Most moves of one topology | "
                            + byTopology.values().stream().mapToLong(Long::longValue).max().orElse(0),
                    "Returns to a host within an hour | " + day.returns().size(),
                    "Oscillations | " + day.oscillations().size(),
                    "Moves in the last still hour | " + day.movesInLastHour(),
                    String.format("Input kept up with | %.1f%%", 100 * day.pace()),
                    String.format("The same under Storm's own schedulers | %.1f%%", 100 * day.stormsPace()))
                    .forEach(row -> System.out.println("| " + row + " |"));
        }
    }
}
