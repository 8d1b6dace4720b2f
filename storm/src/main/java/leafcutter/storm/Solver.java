package leafcutter.storm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.scheduler.ExecutorDetails;

/** Has Leafcutter choose supervisors, and turns its answer into a layout that is known to be valid. */
final class Solver {
    /** An answer whose peak is this many times that of dealing the executors out in turn is taken to be wrong. */
    private static final double FAR_WORSE = 1.5;
    private static final int MOST_TRIES = 4;
    private static final int CHOICES_PER_WORKER = 3;

    private final Settings settings;
    private final LeafcutterClient client;

    Solver(Settings settings, LeafcutterClient client) {
        this.settings = settings;
        this.client = client;
    }

    /** A topology whose declarations bind may have more workers than it asks for, so it gets further tries. */
    Layout placeExecutors(Forecast forecast) throws PlanningException {
        TopologyView view = forecast.view();
        List<Bundle> bundles = Bundle.ofExecutors(forecast);
        for (int count = view.workers(), tries = 1; ; tries++) {
            List<String> supervisors = Shortlist.of(forecast, count, settings.threshold());
            try {
                return place(new Problem(forecast, bundles, supervisors, false));
            } catch (PlanningException.NoRoom full) {
                boolean mayGrow = view.declared().binding() && supervisors.size() < view.rooms().size();
                if (!mayGrow || tries == MOST_TRIES) throw full;
                count = supervisors.size() + (supervisors.size() + 1) / 2;
            }
        }
    }

    private Layout place(Problem problem) throws PlanningException {
        Forecast forecast = problem.forecast();
        Layout plan = Packer.pack(forecast, solve(problem, forecast.view().algorithm(), startingPlaces(problem)));
        if (!forecast.view().admits(plan)) {
            throw new PlanningException.NoRoom(
                    "Leafcutter's plan does not fit the slots, memory and other declared limits");
        }
        Layout even = Packer.pack(forecast, problem.dealt());
        if (forecast.view().admits(even) && forecast.peak(plan) > FAR_WORSE * forecast.peak(even)) {
            throw LeafcutterClient.nonsense("its plan is far worse than an even one");
        }
        return plan;
    }

    /** Moves workers as they are. Empty if there is no such plan, as when a worker fits on no supervisor. */
    Optional<Layout> placeWorkers(Forecast forecast) {
        TopologyView view = forecast.view();
        Set<String> offered = new LinkedHashSet<>(view.layout().supervisors());
        offered.addAll(Shortlist.of(forecast, CHOICES_PER_WORKER * view.workers(), 0));
        List<String> supervisors = List.copyOf(offered);
        List<Worker> workers = new ArrayList<>();
        Problem problem = new Problem(forecast, Bundle.ofWorkers(forecast), supervisors, true);
        try {
            solve(problem, view.algorithm(), view.layout().supervisorByExecutor()).forEach((supervisor, bundles) ->
                    bundles.forEach(bundle -> workers.add(new Worker(supervisor, Set.copyOf(bundle.executors())))));
        } catch (PlanningException refusal) {
            return Optional.empty();
        }
        return Optional.of(Layout.of(workers)).filter(view::admits);
    }

    /**
     * What one component costs beside another is only an estimate, and left free, {@code auto} would stake the balance
     * on it for the slightest gain. {@code greedy} gives each supervisor its share of every component, which holds
     * however wrong the estimate is. So a topology that runs nowhere yet starts from there.
     */
    private Map<ExecutorDetails, String> startingPlaces(Problem problem) throws PlanningException {
        TopologyView view = problem.forecast().view();
        boolean hasChoice = view.algorithm().equals("auto") && problem.supervisors().size() > 1;
        if (view.layout().size() > 0 || !hasChoice) return view.layout().supervisorByExecutor();
        Map<ExecutorDetails, String> places = new HashMap<>();
        solve(problem, "greedy", Map.of()).forEach((supervisor, bundles) ->
                bundles.forEach(bundle -> bundle.executors().forEach(executor -> places.put(executor, supervisor))));
        return places;
    }

    private Map<String, List<Bundle>> solve(Problem problem, String algorithm, Map<ExecutorDetails, String> places)
            throws PlanningException {
        return problem.read(client.place(
                problem.toJson(places).put("algorithm", algorithm).put("timeMs", settings.solveTime().toMillis())));
    }
}
