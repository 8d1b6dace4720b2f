import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { CACHE, ROOT } from './design.ts';
import { WORK } from './processes.ts';

const JAVA = 'java';
const TARGET = path.join(ROOT, 'storm/target');
const CLASSPATH_FILE = path.join(CACHE, 'classpath.txt');
const TOPOLOGY_JAR = path.join(CACHE, 'wordcount.jar');
const HOME = path.join(WORK, 'storm');
export const LOG_SETTINGS = path.join(HOME, 'log4j2/worker.xml');
/** A run is too short for the optimising compiler to pay off, and its threads would be load of their own. */
const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData'];

/** Storm's defaults, but for polling intervals, which would stretch every start and stop to a minute. */
const STORM_SETTINGS = {
  'storm.zookeeper.servers': ['127.0.0.1'],
  'nimbus.seeds': ['127.0.0.1'],
  'storm.local.hostname': '127.0.0.1',
  'storm.nimbus.retry.times': 0,
  'storm.scheduler': 'leafcutter.storm.bench.SwitchingScheduler',
  'nimbus.monitor.freq.secs': 1,
  'supervisor.monitor.frequency.secs': 1,
  'supervisor.worker.shutdown.sleep.secs': 1,
  'task.refresh.poll.secs': 1,
  'executor.metrics.frequency.secs': 2,
  'supervisor.cpu.capacity': 100,
  'worker.childopts': ['-Xms512m', '-Xmx512m', ...QUICK_JVM].join(' '),
};

const CLASS_ARCHIVE = path.join(WORK, 'classes.jsa');
export const LIST_CLASSES = { 'topology.worker.childopts': `-XX:DumpLoadedClassList=${WORK}/classes-%WORKER-PORT%` };
export const USE_ARCHIVED_CLASSES = {
  'topology.worker.childopts': `-XX:SharedArchiveFile=${CLASS_ARCHIVE}`,
  'topology.worker.logwriter.childopts': ['-Xmx64m', `-XX:SharedArchiveFile=${CLASS_ARCHIVE}`, ...QUICK_JVM].join(' '),
};

/** Saves the classes that a worker listed in the form that a JVM maps at once, so that later workers start sooner. */
export function archiveClasses(): void {
  const list = path.join(WORK, readdirSync(WORK).find((name) => name.startsWith('classes-'))!);
  const dump = ['-Xshare:dump', `-XX:SharedClassListFile=${list}`, `-XX:SharedArchiveFile=${CLASS_ARCHIVE}`];
  execFileSync(JAVA, [...dump, '-cp', `${HOME}/lib-worker/*`]);
}

/** Needs Maven's repository, so it runs before the benchmark shuts itself off from the network. */
export function buildJars(): void {
  const goals = ['package', 'dependency:build-classpath', '-DskipTests', `-Dmdep.outputFile=${CLASSPATH_FILE}`];
  execFileSync('mvn', ['-B', '-q', '-f', path.join(ROOT, 'storm'), ...goals], { stdio: 'inherit' });
  execFileSync('jar', ['cf', TOPOLOGY_JAR, '-C', path.join(TARGET, 'test-classes'), 'leafcutter']);
}

/** What a Storm distribution would hold, from the Maven jars. */
export function makeStormHome(schedulerSettings: object): void {
  for (const folder of ['lib-worker', 'conf', 'log4j2']) mkdirSync(path.join(HOME, folder), { recursive: true });
  for (const jar of readFileSync(CLASSPATH_FILE, 'utf8').split(path.delimiter)) {
    symlinkSync(jar, path.join(HOME, 'lib-worker', path.basename(jar)));
  }
  writeFileSync(path.join(HOME, 'conf/storm.yaml'), stringify({ ...STORM_SETTINGS, ...schedulerSettings }));
  writeFileSync(
    LOG_SETTINGS,
    `<Configuration>
      <Appenders><File name="file" fileName="${WORK}/storm.log"><PatternLayout pattern="%d %p %c{1} %m%n"/></File></Appenders>
      <Loggers>
        <Root level="warn"><AppenderRef ref="file"/></Root>
      </Loggers>
    </Configuration>`,
  );
}

export function classpath(): string {
  return [`${HOME}/lib-worker/*`, `${HOME}/conf`, `${TARGET}/leafcutter-storm.jar`, TOPOLOGY_JAR].join(path.delimiter);
}

export function javaCommand(name: string, main: string, settings: Record<string, unknown> = {}): string[] {
  const options = Object.entries({ 'storm.local.dir': path.join(WORK, name), ...settings })
    .map(([key, value]) => `${key}=${encodeURIComponent(JSON.stringify(value))}`)
    .join(',');
  return [
    ...[JAVA, '-Xmx512m', ...QUICK_JVM, '-cp', classpath()],
    ...[`-Dstorm.home=${HOME}`, `-Dstorm.log.dir=${WORK}/logs`, `-Dstorm.jar=${TOPOLOGY_JAR}`],
    ...[`-Dlog4j.configurationFile=${LOG_SETTINGS}`, `-Dstorm.options=${options}`, main],
  ];
}
