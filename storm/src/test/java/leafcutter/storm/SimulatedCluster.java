package leafcutter.storm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.utils.Time;

/** The scheduler with its default timing, on simulated machines and a simulated clock. It plans between rounds. */
final class SimulatedCluster extends SchedulingState {
    static final int ROUND_SECONDS = 10;
    private static final int RESTART_SECONDS = 30;
    private static final int FIGURES_EVERY_SECONDS = 60;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A running topology's workers were changed by a plan. */
    record Move(long second, String topology, Layout from, Layout to) {}

    /** How long the last round took, in nanoseconds. Planning includes solving. */
    record Timing(long scheduling, long planning, long solving) {}

    private record Figures(long second, Meter.Reading reading) {}

    final Machines machines = new Machines();
    final List<Move> moves = new ArrayList<>();
    Machines.Moment moment;
    Timing timing;
    int problemsSolved;

    private final Time.SimulatedTime clock = new Time.SimulatedTime();
    private final Map<String, Layout> layouts = new HashMap<>();
    private final Map<String, Long> changedAt = new HashMap<>();
    private final Map<String, Figures> figures = new HashMap<>();
    private Runnable planning;
    private Object lastReport;
    private long solving;
    private long simulating;

    SimulatedCluster(Path folder) throws IOException {
        super(folder);
    }

    Machines.Host host(String supervisor) {
        return machines.hosts.computeIfAbsent(supervisor, key -> new Machines.Host());
    }

    Machines.Job job(String topology) {
        return machines.jobs.computeIfAbsent(topology, key -> new Machines.Job());
    }

    long second() {
        return Time.currentTimeMillis() / 1000;
    }

    void runMinutes(double minutes) {
        for (int round = 0; round < minutes * 60 / ROUND_SECONDS; round++) round();
    }

    void round() {
        Time.advanceTimeSecs(ROUND_SECONDS);
        supervisors.keySet().forEach(this::host);
        topologies.keySet().forEach(this::job);
        Map<String, Layout> before = new HashMap<>();
        topologies.keySet().forEach(id -> before.put(id, layout(id)));
        Cluster cluster = state();
        long start = System.nanoTime();
        schedule(cluster);
        long scheduling = System.nanoTime() - start;

        layouts.keySet().retainAll(topologies.keySet());
        Set<String> restarting = new HashSet<>();
        before.forEach((id, earlier) -> {
            Layout now = layout(id);
            Layout last = layouts.put(id, now);
            if (!now.equals(last)) changedAt.put(id, second());
            boolean ranWhole = earlier.equals(last) && earlier.lacking(topologies.get(id).getExecutors()).isEmpty();
            if (ranWhole && now.size() > 0 && !now.equals(earlier)) moves.add(new Move(second(), id, earlier, now));
            if (second() - changedAt.get(id) < RESTART_SECONDS) restarting.add(id);
        });
        moment = machines.run(topologies, layouts, restarting);

        solving = simulating = 0;
        start = System.nanoTime();
        planning.run();
        timing = new Timing(scheduling, System.nanoTime() - start - simulating, solving);
    }

    double pace(String topology) {
        return moment.paces().get(topology);
    }

    /** The supervisor's row in the topology's plan, as the administration page would get it. */
    JsonNode reported(String topology, String supervisor) {
        for (JsonNode plan : JSON.valueToTree(lastReport).path("topologies")) {
            if (!plan.path("id").asText().equals(topology)) continue;
            for (JsonNode row : plan.path("supervisors")) if (row.path("id").asText().equals(supervisor)) return row;
        }
        throw new AssertionError(topology + " has no row for " + supervisor);
    }

    @Override
    Meter.Reading read(TopologyView view) {
        if (view.running().size() == 0 || second() - changedAt.get(view.id()) < RESTART_SECONDS + FIGURES_EVERY_SECONDS) {
            figures.remove(view.id());
            return Meter.Reading.none("Measuring its executors.");
        }
        long start = System.nanoTime();
        Figures latest = figures.compute(view.id(), (id, known) -> known != null
                && second() - known.second() < FIGURES_EVERY_SECONDS
                ? known
                : new Figures(second(), new Meter.Reading(machines.rates(moment, view), null)));
        simulating += System.nanoTime() - start;
        return latest.reading();
    }

    /** Only problems go to the server. */
    @Override
    LeafcutterClient client(Settings settings) {
        return new LeafcutterClient(settings) {
            @Override
            List<JsonNode> nodes() {
                long start = System.nanoTime();
                List<JsonNode> nodes = supervisors.keySet().stream().map(id -> machines.report(moment, id)).toList();
                simulating += System.nanoTime() - start;
                return nodes;
            }

            @Override
            JsonNode place(JsonNode problem) throws PlanningException {
                long start = System.nanoTime();
                problemsSolved++;
                try {
                    return super.place(problem);
                } finally {
                    solving += System.nanoTime() - start;
                }
            }

            @Override
            void report(Object plans) {
                lastReport = plans;
            }
        };
    }

    @Override
    Executor planningThread() {
        return work -> planning = work;
    }

    @Override
    public void close() {
        super.close();
        clock.close();
    }
}
