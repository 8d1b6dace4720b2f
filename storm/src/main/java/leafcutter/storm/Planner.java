package leafcutter.storm;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The background thread: after each scheduling round it measures, has Leafcutter solve, and caches its advice. */
final class Planner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

    private final Settings settings;
    private final Meter meter;
    private final LeafcutterClient client;
    private final AgentLoads agents;
    private final Profiles profiles = new Profiles();
    private final Speeds speeds = new Speeds();
    private final Attribution attribution = new Attribution();
    private final Map<String, Advisor> advisors = new HashMap<>();
    private final Executor thread;

    private final Map<String, Advice> advice = new ConcurrentHashMap<>();
    private volatile String outage;
    private volatile Capacity capacity;
    private String reportFault;

    Planner(Settings settings, Meter meter, LeafcutterClient client, Executor thread) {
        this.settings = settings;
        this.meter = meter;
        this.client = client;
        this.thread = thread;
        agents = new AgentLoads(client);
    }

    /** A round that arrives while this thread is busy replaces the one that was queued. */
    static ExecutorService background() {
        return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(1), Planner::daemon, new ThreadPoolExecutor.DiscardOldestPolicy());
    }

    void consider(Round round) {
        thread.execute(() -> {
            try {
                plan(round);
                setOutage(null);
            } catch (PlanningException fault) {
                setOutage(fault.getMessage());
            } catch (RuntimeException | Error fault) {
                // Storm ends the process when an error escapes from a thread.
                LOG.error("Planning failed", fault);
                setOutage("planning failed with " + fault);
            }
        });
    }

    Advice adviceOn(TopologyView view) {
        String reason = outage;
        if (reason != null) return Advice.failed(view, reason);
        Advice last = advice.get(view.id());
        return last != null && last.basis().equals(view.layout()) ? last : Advice.steady(view, "");
    }

    double spareCores(String supervisor) {
        Capacity last = capacity;
        return last == null ? 1 : last.spare(supervisor);
    }

    private void plan(Round round) throws PlanningException {
        List<String> ids = round.topologies().stream().map(entry -> entry.view().id()).toList();
        advisors.keySet().retainAll(ids);
        advice.keySet().retainAll(ids);
        Map<String, AgentLoads.Load> loads = agents.read();
        Hosts hosts = new Hosts(round.supervisors(), loads);
        List<Measurement> measurements = new ArrayList<>();
        for (Round.Entry entry : round.topologies()) {
            measurements.add(Measurement.of(entry.view(), meter.read(entry.view()), hosts));
            advisors.computeIfAbsent(entry.view().id(), id -> new Advisor(settings, new Solver(settings, client)));
        }
        meter.forgetAllBut(ids);
        speeds.guess(hosts.names(), loads);
        speeds.learn(measurements.stream().flatMap(measurement -> measurement.samples(hosts).stream()).toList());
        var needs = attribution.needs(hosts, speeds, measurements);
        List<Workload> workloads =
                measurements.stream().map(each -> profiles.workload(each, needs.get(each.view().id()))).toList();
        capacity = new Capacity(hosts, speeds, workloads);
        List<Forecast> forecasts =
                workloads.stream().map(each -> new Forecast(each, capacity.offers(each, Map.of()))).toList();
        adviseNewcomers(workloads);
        adviseRunning(round, forecasts, hosts);
        report(round, forecasts);
    }

    /** Each is planned into what the earlier ones leave, or all would choose the same supervisors. */
    private void adviseNewcomers(List<Workload> workloads) {
        Map<Workload, Layout> claims = new IdentityHashMap<>();
        for (Workload workload : workloads) {
            if (!workload.view().needsPlacing()) continue;
            TopologyView view = workload.view();
            for (var claim : claims.entrySet()) view = view.after(claim.getKey().view(), claim.getValue());
            Workload squeezed = workload.in(view);
            Advice first = advisors.get(view.id()).place(new Forecast(squeezed, capacity.offers(workload, claims)));
            advice.put(view.id(), first);
            if (first.state() == Advice.State.READY) claims.put(workload, first.plan());
        }
    }

    /** One search a round at most. A move changes the load of its hosts, so no two moves share one. */
    private void adviseRunning(Round round, List<Forecast> forecasts, Hosts hosts) {
        Map<String, Round.Entry> entries = new HashMap<>();
        round.topologies().forEach(entry -> entries.put(entry.view().id(), entry));
        List<Forecast> longestUnsearchedFirst = forecasts.stream()
                .filter(forecast -> !forecast.view().needsPlacing())
                .sorted(Comparator.comparingLong(forecast -> advisors.get(forecast.view().id()).searchedAt()))
                .toList();
        boolean searched = false;
        for (Forecast forecast : longestUnsearchedFirst) {
            String id = forecast.view().id();
            Advisor advisor = advisors.get(id);
            long before = advisor.searchedAt();
            Advice next = advisor.improve(forecast, entries.get(id).unchangedFor(), !searched);
            searched |= advisor.searchedAt() != before;
            advice.put(id, next);
            if (next.state() != Advice.State.READY || settings.adviseOnly()) continue;
            searched = true;
            Set<String> touched = next.changes().map(worker -> hosts.of(worker.supervisor())).collect(toSet());
            advisors.values().stream().filter(other -> other != advisor)
                    .forEach(other -> other.startOverIfOn(supervisor -> touched.contains(hosts.of(supervisor))));
        }
    }

    private void report(Round round, List<Forecast> forecasts) {
        PlanReport report = new PlanReport(settings, round.supervisors());
        for (int i = 0; i < forecasts.size(); i++) {
            report.add(forecasts.get(i), advice.get(forecasts.get(i).view().id()), round.topologies().get(i).origin());
        }
        try {
            report.send(client);
            reportFault = null;
        } catch (PlanningException fault) {
            if (!fault.getMessage().equals(reportFault)) LOG.warn("Plans were not reported: {}", fault.getMessage());
            reportFault = fault.getMessage();
        }
    }

    private void setOutage(String reason) {
        if (reason != null) {
            advisors.values().forEach(Advisor::startOver);
            advice.clear();
        }
        if (!Objects.equals(reason, outage)) LOG.warn(reason == null ? "Leafcutter is back" : "No plans: " + reason);
        outage = reason;
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "leafcutter-planner");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void close() {
        if (thread instanceof ExecutorService service) service.shutdownNow();
    }
}
