package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnequalMachinesTest extends SimulatedClusterSuite {
    private static final Map<String, Consumer<Machines.Host>> TROUBLES = Map.of(
            "cpu", host -> host.othersCores = 3.5,
            "memory", host -> host.othersMemory = 15_000,
            "network", host -> host.othersNetwork = 990);

    private void start(int supervisors, int workers, int executorsEach) {
        cluster.addSupervisors(supervisors, 4, 8192);
        cluster.submit("words", workers, executorsEach);
        cluster.runMinutes(1);
    }

    private double speed(String supervisor) {
        return cluster.reported("words", supervisor).path("speed").asDouble();
    }

    private String firstInUse() {
        return cluster.layout("words").supervisors().stream().sorted().findFirst().orElseThrow();
    }

    @Test
    void takesTheAgentsMeasurementAsItsFirstGuess() {
        cluster.host("s1").speed = cluster.host("s1").guess = 0.5;
        start(2, 2, 4);
        assertEquals(8, cluster.executorsOn("words", "s0"));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 2})
    void learnsThatAHostIsSlowWhateverItsAgentSays(double guess) {
        cluster.host("s2").speed = 0.5;
        cluster.host("s2").guess = guess;
        cluster.job("words").cores.putAll(Map.of("split", 0.3, "count", 0.3));
        start(3, 3, 12);
        cluster.runMinutes(5);
        assertTrue(cluster.pace("words") < 0.8, "it starts with too much on the slow host");
        cluster.runMinutes(40);
        assertEquals(0.5, speed("s2") / speed("s0"), 0.08);
        assertEquals(1, cluster.pace("words"));
    }

    @Test
    void doesNotTakeABusyHostForASlowOne() {
        cluster.conf.put(Settings.MODE, "advise");
        cluster.host("s0").othersCores = 3;
        start(3, 3, 6);
        cluster.runMinutes(20);
        assertEquals(1, speed("s0") / speed("s1"), 0.15);
    }

    @Test
    void doesNotTakeACrowdedWorkersUpkeepForSlowCores() {
        cluster.conf.put(Settings.MODE, "advise");
        cluster.host("s0").othersCores = 3.9;
        cluster.job("words").cores.putAll(Map.of("split", 0.2, "count", 0.1));
        cluster.job("words").upkeep = 0.4;
        cluster.job("words").waiting = 6;
        start(3, 3, 6);
        cluster.runMinutes(20);
        assertEquals(1, speed("s0") / speed("s1"), 0.15);
    }

    @Test
    void doesNotGoBackToASlowHostThatIsIdleAgain() {
        cluster.host("s0").speed = 0.4;
        cluster.host("s0").guess = 1.3;
        start(4, 3, 9);
        assertTrue(cluster.executorsOn("words", "s0") > 0);
        cluster.runMinutes(30);
        assertEquals(Set.of("s1", "s2", "s3"), cluster.layout("words").supervisors());
        int moves = cluster.moves.size();
        cluster.runMinutes(120);
        assertEquals(moves, cluster.moves.size());
    }

    @Test
    void takesAnExecutorThatFillsASlowCoreToAFastOneThoughTheSlowHostHasMoreCores() {
        cluster.host("s0").cores = 32;
        cluster.host("s0").speed = cluster.host("s0").guess = 0.5;
        cluster.job("words").cores.put("split", 0.9);
        start(2, 1, 1);
        assertEquals(Set.of("s0"), cluster.layout("words").supervisors());
        cluster.runMinutes(20);
        assertEquals(Set.of("s1"), cluster.layout("words").supervisors());
        assertEquals(1, cluster.pace("words"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "memory", "network"})
    void doesNotStartWhereOthersLeaveTooLittle(String resource) {
        for (String supervisor : List.of("s0", "s2")) TROUBLES.get(resource).accept(cluster.host(supervisor));
        start(4, 2, 4);
        assertEquals(Set.of("s1", "s3"), cluster.layout("words").supervisors());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "memory", "network"})
    void leavesAHostOnWhichOthersTakeTooMuch(String resource) {
        start(4, 2, 4);
        cluster.runMinutes(15);
        String troubled = firstInUse();
        TROUBLES.get(resource).accept(cluster.host(troubled));
        cluster.runMinutes(1);
        assertTrue(cluster.pace("words") < 1);
        cluster.runMinutes(30);
        assertFalse(cluster.layout("words").supervisors().contains(troubled), cluster::toString);
        assertEquals(1, cluster.moves.size());
        assertEquals(1, cluster.pace("words"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "memory", "network"})
    void doesNotFleeFromWhatItUsesUpItself(String resource) {
        if (resource.equals("memory")) cluster.job("words").memory = 2450;
        if (resource.equals("network")) cluster.job("words").networkPerCore = 600;
        if (resource.equals("cpu")) cluster.job("words").cores.putAll(Map.of("split", 0.9, "count", 0.9));
        start(5, 1, resource.equals("cpu") ? 3 : 2);
        cluster.runMinutes(60);
        assertTrue(cluster.reported("words", firstInUse()).at("/current/load").asDouble() > 0.9);
        assertEquals(List.of(), cluster.moves);
    }

    @ParameterizedTest
    @CsvSource({"2.3, 1", "3.8, 2"})
    void soonGoesBackToAHostThatItLeftOnlyForAGreatGain(double othersCores, int moves) {
        start(2, 1, 2);
        cluster.host(firstInUse()).othersCores = 3.5;
        cluster.runMinutes(15);
        assertEquals(1, cluster.moves.size());
        cluster.machines.hosts.values().forEach(host -> host.othersCores = 1);
        cluster.host(firstInUse()).othersCores = othersCores;
        cluster.runMinutes(40);
        assertEquals(moves, cluster.moves.size());
        cluster.runMinutes(90);
        assertEquals(2, cluster.moves.size());
    }

    /** From the hosts' totals alone, this load could not be told from the topology's own. */
    @Test
    void seesALoadThatWasOnAllItsHostsFromTheStart() {
        cluster.host("s0").othersCores = cluster.host("s1").othersCores = 2.5;
        start(2, 2, 4);
        cluster.addSupervisors(2, 4, 8192);
        cluster.runMinutes(20);
        assertEquals(Set.of("s2", "s3"), cluster.layout("words").supervisors());
    }
}
