package leafcutter.storm;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.storm.scheduler.ExecutorDetails;

/**
 * Predicts how a layout would run. A supervisor's load is what the topology needs there over what it can have there,
 * and the busiest supervisor sets the topology's pace.
 */
final class Forecast {
    private static final int HOSTS_NAMED = 3;
    /** So that a topology that does nothing at all still prefers the larger supervisor. */
    static final double LEAST_CORES = 1e-6;

    private final Workload workload;
    private final Capacity.Offers offers;
    private final Need total;

    Forecast(Workload workload, Capacity.Offers offers) {
        this.workload = workload;
        this.offers = offers;
        total = workload.need(view().movable()).plus(new Need(LEAST_CORES, 0, 0, 0));
    }

    Workload workload() {
        return workload;
    }

    TopologyView view() {
        return workload.view();
    }

    Forecast without(Set<String> supervisors) {
        return new Forecast(workload.in(view().without(supervisors)), offers);
    }

    Offer offer(String supervisor) {
        return offers.bySupervisor().get(supervisor);
    }

    Need need(Collection<ExecutorDetails> executors) {
        return workload.need(executors);
    }

    double load(Layout layout, String supervisor) {
        return offer(supervisor).load(workload.need(layout, supervisor));
    }

    double peak(Layout layout) {
        return layout.supervisors().stream().mapToDouble(supervisor -> load(layout, supervisor)).max().orElse(0);
    }

    double gain(Layout plan) {
        return gain(peak(plan));
    }

    private double gain(double peak) {
        return 1 - peak / Math.max(peak(view().layout()), Double.MIN_NORMAL);
    }

    /** Its load with an average worker. */
    double typicalLoad(String supervisor) {
        return offer(supervisor).load(typical(supervisor, total.over(view().workers()).thread()));
    }

    /** The cores that would give the supervisor a load of 1, with the memory and traffic that come with them. */
    double capacity(String supervisor) {
        Need typical = typical(supervisor, 0);
        return typical.cores() / offer(supervisor).load(typical);
    }

    /** Where it runs already, it has the memory that it has. */
    private Need typical(String supervisor, double thread) {
        Need mean = total.over(view().workers());
        double memory = Math.max(mean.memory(), workload.need(view().layout(), supervisor).memory());
        return new Need(mean.cores(), thread, memory, mean.network());
    }

    /** The peak if the work could be poured over the best supervisors that its workers can reach. */
    double idealPeak() {
        double fastest = view().rooms().keySet().stream().mapToDouble(id -> offer(id).speed()).max().orElse(1);
        return Math.max(total.cores() / reachableCores(), total.thread() / fastest);
    }

    double reachableCores() {
        return view().rooms().keySet().stream()
                .map(this::capacity)
                .sorted(Comparator.reverseOrder())
                .limit(view().workers())
                .reduce(0.0, Double::sum);
    }

    double greatestGain() {
        return gain(idealPeak());
    }

    String caveat() {
        List<String> hosts = offers.unmeasuredHosts();
        if (hosts.isEmpty()) return "";
        String named = String.join(", ", hosts.subList(0, Math.min(hosts.size(), HOSTS_NAMED)));
        String more = hosts.size() > HOSTS_NAMED ? " and " + (hosts.size() - HOSTS_NAMED) + " more" : "";
        return " No agent reports for " + named + more + ".";
    }
}
