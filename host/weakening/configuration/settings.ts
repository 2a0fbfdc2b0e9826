/** What a tool's settings add to a check: further files, and tests among the sources. */
import { posix } from 'node:path'
import type { InlineTests } from '../tests/inline.ts'
import type { Work } from '../work.ts'
import { whole } from './parts.ts'
import { addFile, isFirstVisit, type Reach, type Walk } from './walk.ts'

const SCRIPT = /\.[cm]?[jt]sx?$/
const USUAL_NAMES = {
  tsc: ['tsconfig.json'],
  jest: ['jest.config.js', 'jest.config.ts', 'jest.config.cjs', 'jest.config.mjs', 'package.json'],
  vitest: ['vitest.config.ts', 'vitest.config.js', 'vitest.config.mts', 'vite.config.ts', 'vite.config.js'],
  pytest: ['pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'],
}
const LOADS = /\b(?:extends|setupFiles\w*|globalSetup|preset)["']?: *(\[[^\]]{0,2000}|["'].{0,200})/g
const RELATIVE_PATH = /(?<=["'](?:<rootDir>\/)?)[\w.][\w./-]*\.\w+(?=["'])/g

/** The paths of a tool's settings, if the work changed a file that they could bear on. */
async function settingsOf(
  program: keyof typeof USUAL_NAMES,
  bearsOn: RegExp,
  reach: Reach,
  work: Work,
): Promise<string[]> {
  if (!work.edits.some(({ path }) => bearsOn.test(path))) return []
  const [, directories = []] = [...reach.tools].find(([tool]) => tool.program.test(program)) ?? []
  const paths: string[] = []
  for (const directory of directories) {
    for (const path of USUAL_NAMES[program].map(name => posix.join(directory, name))) {
      if ((await work.before(path)) === undefined) continue
      paths.push(path)
      break
    }
  }
  return paths
}

/** Adds the files that settings extend, or have loaded before the tests. */
export async function addLoadedFiles(walk: Walk): Promise<void> {
  const { work } = walk
  const paths = [
    ...(await settingsOf('tsc', /\.json$/, walk, work)),
    ...(await settingsOf('jest', SCRIPT, walk, work)),
    ...(await settingsOf('vitest', SCRIPT, walk, work)),
  ]
  for (const path of paths) {
    const lists = [...((await work.before(path)) ?? '').matchAll(LOADS)]
    for (const name of lists.flatMap(([, list]) => list!.match(RELATIVE_PATH) ?? [])) {
      const loaded = posix.join(posix.dirname(path), name)
      addFile(walk, loaded, whole)
      if (loaded.endsWith('.json') && isFirstVisit(walk, loaded)) paths.push(loaded)
    }
  }
}

export async function inlineTestsFor(reach: Reach, work: Work): Promise<InlineTests> {
  async function isSet(setting: string, program: 'pytest' | 'vitest', sources: RegExp): Promise<boolean> {
    const texts = await Promise.all((await settingsOf(program, sources, reach, work)).map(work.before))
    return [...reach.words, ...texts].some(text => text?.includes(setting))
  }
  return {
    doctests: await isSet('doctest', 'pytest', /\.py$/),
    inSource: await isSet('includeSource', 'vitest', SCRIPT),
  }
}
