package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class DayTest extends SimulatedClusterSuite {
    @Test
    void movesWhenItMustAndComesToRest() {
        Day day = new Day(cluster, 1, 16, 4, 3);
        day.run();
        assertFalse(cluster.moves.isEmpty());
        assertEquals(List.of(), day.oscillations());
        assertEquals(0, day.movesInLastHour());
        assertTrue(day.pace() > day.stormsPace(), () -> day.pace() + " against " + day.stormsPace());
    }
}
