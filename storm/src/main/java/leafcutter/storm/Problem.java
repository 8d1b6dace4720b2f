package leafcutter.storm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.scheduler.ExecutorDetails;

/**
 * One question to the solver, and the checking of its answer. A task's time on a node is its share of that
 * supervisor's load, so the solver's makespan is the forecast's peak.
 *
 * @param oneSlotEach whether each bundle is a worker, and takes a slot
 */
record Problem(Forecast forecast, List<Bundle> bundles, List<String> supervisors, boolean oneSlotEach) {
    /** Every task leaving the supervisor that it starts from costs this share of the peak. */
    private static final double MOVE_WEIGHT = 0.2;
    private static final double NEARLY_AS_FAST = 1.1;

    private record Pair(Bundle from, Bundle to, double rate) {}

    /** @param places the supervisor that each executor starts from, if any */
    ObjectNode toJson(Map<ExecutorDetails, String> places) {
        ObjectNode problem = JsonNodeFactory.instance.objectNode();
        List<Map<String, Double>> needs = bundles.stream().map(this::declaredNeeds).toList();
        Set<String> resources = new TreeSet<>();
        needs.forEach(some -> resources.addAll(some.keySet()));
        resources.removeIf(resource -> supervisors.stream().allMatch(id -> limit(id, resource) == Declarations.UNLIMITED));

        ArrayNode nodes = problem.putArray("nodes");
        for (String supervisor : supervisors) {
            AgentLoads.Free free = forecast.offer(supervisor).free();
            ObjectNode node = nodes.addObject().put("id", supervisor).putPOJO("free", free);
            node.put("speed", forecast.capacity(supervisor) / free.cpu());
            resources.forEach(resource -> put(node, resource, limit(supervisor, resource)));
            if (oneSlotEach) node.put("slots", forecast.view().rooms().get(supervisor).slots());
        }
        double idealPeak = forecast.idealPeak();
        ArrayNode tasks = problem.putArray("tasks");
        ObjectNode current = problem.putObject("current");
        for (int i = 0; i < bundles.size(); i++) {
            Bundle bundle = bundles.get(i);
            ObjectNode task = tasks.addObject().put("id", bundle.id()).put("work", bundle.cores());
            needs.get(i).forEach((resource, amount) -> {
                if (resources.contains(resource)) put(task, resource, amount);
            });
            List<String> fastEnough = fastEnough(bundle, idealPeak);
            if (fastEnough.size() < supervisors.size()) task.putPOJO("nodes", fastEnough);
            String place = places.get(bundle.executors().get(0));
            if (place != null && supervisors.contains(place)) current.put(bundle.id(), place);
        }
        // Tuples between workers cost as much CPU on one supervisor as on two.
        if (!oneSlotEach) addTraffic(problem);
        return problem.put("moveCost", MOVE_WEIGHT * idealPeak / bundles.size());
    }

    private Map<String, Double> declaredNeeds(Bundle bundle) {
        Declarations declared = forecast.view().declared();
        return oneSlotEach
                ? declared.needsOfWorkers(List.of(new Worker("", Set.copyOf(bundle.executors()))))
                : declared.needs(bundle.executors());
    }

    /** It is not known yet which executors will share memory, so each supervisor keeps room for all of it. */
    private double limit(String supervisor, String resource) {
        boolean keepsRoom = resource.equals(Declarations.MEMORY) && !oneSlotEach;
        double shared = keepsRoom ? forecast.view().declared().sharedMemory() : 0;
        return Math.max(forecast.view().limit(supervisor, resource) - shared, 0);
    }

    private static void put(ObjectNode owner, String resource, double amount) {
        if (resource.equals(Declarations.MEMORY)) owner.put("memory", amount);
        else owner.withObjectProperty("resources").put(resource, amount);
    }

    /** An executor is one thread, so more cores cannot make up for slow ones. The solver knows only sums. */
    private List<String> fastEnough(Bundle bundle, double idealPeak) {
        double fastest = supervisors.stream().mapToDouble(id -> forecast.offer(id).speed()).max().orElseThrow();
        double thread = bundle.need().thread();
        double most = Math.max(Math.max(Advisor.BUSY, idealPeak), NEARLY_AS_FAST * thread / fastest);
        return supervisors.stream().filter(id -> thread / forecast.offer(id).speed() <= most).toList();
    }

    /** Two executors on a supervisor save the cost of crossing if they also share a worker. */
    private void addTraffic(ObjectNode problem) {
        ArrayNode traffic = problem.putArray("traffic");
        for (Pair pair : busiestPairs()) {
            traffic.addObject().put("from", pair.from().id()).put("to", pair.to().id()).put("rate", pair.rate());
        }
        double sharingWorker = Math.min((double) supervisors.size() / forecast.view().workers(), 1);
        problem.put("trafficCost", sharingWorker * Cost.SECONDS_PER_CROSSING / forecast.reachableCores());
    }

    private List<Pair> busiestPairs() {
        PriorityQueue<Pair> pairs = new PriorityQueue<>(Comparator.comparingDouble(Pair::rate));
        for (int i = 0; i < bundles.size(); i++) {
            for (Bundle other : bundles.subList(0, i)) {
                double rate = bundles.get(i).talk().with(other.talk());
                if (rate > 0) pairs.add(new Pair(other, bundles.get(i), rate));
                if (pairs.size() > Limits.MAX_TRAFFIC_PAIRS) pairs.poll();
            }
        }
        return List.copyOf(pairs);
    }

    /** The bundles of each supervisor. Nothing else in the answer is believed. */
    Map<String, List<Bundle>> read(JsonNode answer) throws PlanningException {
        Map<String, List<Bundle>> shares = new TreeMap<>();
        for (Bundle bundle : bundles) {
            String supervisor = answer.path("assignment").path(bundle.id()).asText();
            if (!supervisors.contains(supervisor)) {
                throw LeafcutterClient.nonsense("task " + bundle.id() + " is on none of the supervisors offered");
            }
            shares.computeIfAbsent(supervisor, key -> new ArrayList<>()).add(bundle);
        }
        return shares;
    }

    /** The bundles dealt out in turn, as a yardstick. */
    Map<String, List<Bundle>> dealt() {
        Map<String, List<Bundle>> shares = new TreeMap<>();
        for (int i = 0; i < bundles.size(); i++) {
            String supervisor = supervisors.get(i % supervisors.size());
            shares.computeIfAbsent(supervisor, key -> new ArrayList<>()).add(bundles.get(i));
        }
        return shares;
    }
}
