package leafcutter.storm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Every topology's latest plan, for Leafcutter's administration page. */
final class PlanReport {
    record Use(int workers, int executors, double load) {}

    record Row(String id, String host, double availableCores, double speed, Use current, Use planned) {}

    record Plan(
            String id, String name, String state, String status, String algorithm,
            double predictedGain, int restarts, List<Row> supervisors) {}

    private final Settings settings;
    private final Map<String, String> hosts = new HashMap<>();
    private final List<Plan> plans = new ArrayList<>();

    PlanReport(Settings settings, List<Supervisor> supervisors) {
        this.settings = settings;
        supervisors.forEach(supervisor -> hosts.put(supervisor.id(), supervisor.host()));
    }

    void add(Forecast forecast, Advice advice, String origin) {
        TopologyView view = forecast.view();
        List<Row> rows = new ArrayList<>();
        Set<String> used = new TreeSet<>(view.layout().supervisors());
        used.addAll(advice.plan().supervisors());
        for (String id : used) {
            Use current = use(forecast, view.layout(), id);
            Use planned = use(forecast, advice.plan(), id);
            Offer offer = forecast.offer(id);
            rows.add(new Row(id, hosts.get(id), offer.availableCores(), offer.speed(), current, planned));
        }
        plans.add(new Plan(view.id(), view.name(), advice.state().name().toLowerCase(Locale.ROOT),
                advice.status(origin), view.algorithm(), advice.gain(),
                view.layout().missingFrom(advice.plan()).size(), rows));
    }

    private static Use use(Forecast forecast, Layout layout, String supervisor) {
        List<Worker> workers = layout.on(supervisor);
        int executors = workers.stream().mapToInt(worker -> worker.executors().size()).sum();
        return new Use(workers.size(), executors, forecast.load(layout, supervisor));
    }

    void send(LeafcutterClient client) throws PlanningException {
        String mode = settings.adviseOnly() ? "advise" : "apply";
        client.report(Map.of("cluster", settings.cluster(), "mode", mode, "topologies", plans));
    }
}
