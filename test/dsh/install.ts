/** Puts plugins into a DSH home. */
import * as fs from 'node:fs'
import { join } from 'node:path'
import { cached, digest } from './cache.ts'
import { DSH_COMMAND, DSH_VERSION } from './release.ts'
import { dshEnvironment, NPM, ROOT, run } from './run.ts'

/** Runs `dsh plugin --profile web …` on a home. */
export function dshPlugin(home: string, ...args: string[]): Promise<string> {
  return run([...DSH_COMMAND, 'plugin', '--profile', 'web', ...args], { cwd: home, env: dshEnvironment(home) })
}

const manifestOf = (directory: string) => JSON.parse(fs.readFileSync(join(directory, 'package.json'), 'utf8'))

function publishedFiles(directory: string): string[] {
  const { files = ['**/*'] } = manifestOf(directory)
  const patterns = ['package.json', ...files.flatMap((pattern: string) => [pattern, `${pattern}/**/*`])]
  return fs
    .globSync(patterns, { cwd: directory })
    .toSorted()
    .filter(file => fs.statSync(join(directory, file)).isFile())
}

/** The tarball that `npm pack` makes of a package as it stands. Great Plan must have been built. */
export async function pack(directory = ROOT): Promise<string> {
  const contents = publishedFiles(directory).flatMap(file => [file, fs.readFileSync(join(directory, file))])
  const entry = await cached(`tarballs/${digest(contents)}`, draft =>
    run([...NPM, 'pack', '--ignore-scripts', '--pack-destination', draft], { cwd: directory }),
  )
  return join(entry, fs.readdirSync(entry)[0]!)
}

/**
 * Gives `home` a web profile with these packages (directories or tarballs). DSH's own command makes the profile.
 * That takes seconds, so it is kept until a manifest changes, and each directory's current files are copied over it.
 */
export async function installProfile(home: string, packages: string[]): Promise<void> {
  if (packages.length === 0) return
  const isTarball = (path: string) => path.endsWith('.tgz')
  const key = digest([
    DSH_VERSION,
    ...packages.map(path => fs.readFileSync(isTarball(path) ? path : join(path, 'package.json'))),
  ])
  const template = await cached(`profiles/${key}`, async draft =>
    dshPlugin(draft, 'add', ...(await Promise.all(packages.map(path => (isTarball(path) ? path : pack(path)))))),
  )
  const profile = join(home, 'profiles/web')
  fs.cpSync(join(template, 'profiles/web'), profile, { recursive: true, verbatimSymlinks: true })

  for (const directory of packages.filter(path => !isTarball(path))) {
    const installed = fs.realpathSync(join(profile, 'node_modules', manifestOf(directory).name))
    fs.rmSync(installed, { recursive: true })
    for (const file of publishedFiles(directory)) fs.cpSync(join(directory, file), join(installed, file))
  }
}
