import { type ChildProcess, spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Api } from './api.ts'
import { installProfile } from './install.ts'
import { DSH_COMMAND, DSH_VERSION } from './release.ts'
import { type Script, ScriptedModel } from './model.ts'
import { CACHE, dshEnvironment, ROOT } from './run.ts'
import { testScript } from './script.ts'
import { Session, type Workspace } from './session.ts'
import { until } from './until.ts'

export const testPlugin = (name: string) => join(import.meta.dirname, 'plugins', name)

/** What every home starts with: the welcome notice is read, and a part that the wheel cannot load is off. */
const BASE_PATCH = [
  { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } },
  { id: 'office-to-pdf', disabled: true },
]

export interface DshOptions {
  /** Whether to install Great Plan, as it was last built. */
  greatPlan?: boolean
  /** Whether to install the faults, the probes and the Acme and Offline Cloud providers. */
  instruments?: boolean
  /** More packages to install: directories or tarballs. */
  plugins?: string[]
  /** Sections of DSH's settings.yaml. */
  settings?: object
  /** Rows for the home's cordis.patch.yml. */
  patch?: object[]
  env?: NodeJS.ProcessEnv
  /** What the model does when no test has scripted it. */
  script?: Script
  /** Leave the user's key and endpoint in place, and so use the real model. */
  realModel?: boolean
}

/** A real DSH on loopback, with a scratch home and a scripted model. */
export class Dsh {
  readonly #scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'great-plan-')))
  readonly home = join(this.#scratch, 'home')
  readonly model: ScriptedModel
  /** As DSH printed it, with the launch token. The port stays the same across restarts. */
  url = ''
  api!: Api
  /** All that DSH has printed. */
  output = ''
  /** Settles when the current process has gone. */
  exited: Promise<unknown> = Promise.resolve()
  /** How many have been made. */
  workspaces = 0
  #process: ChildProcess | undefined
  readonly #options: DshOptions

  constructor(options: DshOptions = {}) {
    this.#options = options
    this.model = new ScriptedModel(options.script ?? testScript)
  }

  get running(): boolean {
    return this.#process !== undefined
  }

  /** Prepares the home. */
  async install(): Promise<void> {
    const { greatPlan = true, instruments = true, plugins = [], settings, patch = [] } = this.#options
    fs.mkdirSync(this.home)
    if (settings) fs.writeFileSync(join(this.home, 'settings.yaml'), JSON.stringify(settings))
    this.patch(patch)
    await installProfile(this.home, [
      ...(greatPlan ? [ROOT] : []),
      ...(instruments ? [testPlugin('instruments')] : []),
      ...plugins,
    ])
    await this.model.start()
  }

  /** Replaces the home's patch rows. A running DSH reloads them. */
  patch(rows: object[]): void {
    fs.writeFileSync(join(this.home, 'cordis.patch.yml'), JSON.stringify([...BASE_PATCH, ...rows]))
  }

  /** Unloads or loads Great Plan in the running DSH, as the Plugins page does. */
  async switchGreatPlan(on: boolean): Promise<void> {
    this.patch([...(this.#options.patch ?? []), { id: 'great-plan', disabled: !on }])
    await until(`Great Plan to ${on ? 'load' : 'unload'}`, () =>
      this.api.ask('settings').then(
        () => on,
        () => !on,
      ),
    )
  }

  async start(): Promise<void> {
    const [command, ...args] = DSH_COMMAND
    const port = this.url ? new URL(this.url).port : '0'
    const scripted = this.#options.realModel
      ? {}
      : { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: this.model.url, DEEPSEEK_SEARCH_BASE_URL: this.model.url }
    const child = (this.#process = spawn(command!, [...args, 'web', '--no-open', '--port', port], {
      cwd: this.#scratch,
      env: {
        ...dshEnvironment(this.home),
        NODE_COMPILE_CACHE: join(CACHE, 'compiled'),
        ...scripted,
        ...this.#options.env,
      },
      stdio: ['ignore', 'pipe', 'pipe'],
    }))
    const printedBefore = this.output.length
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', text => {
        this.output += text
      })
    const killOnExit = () => child.kill('SIGKILL')
    process.once('exit', killOnExit)
    child.on('error', error => {
      this.output += `${error.message}\n`
    })
    this.exited = new Promise(resolve => child.on('close', resolve)).then(() => {
      process.off('exit', killOnExit)
      this.#process = undefined
    })
    this.url = await until(
      'DSH to print its URL',
      () => {
        if (!this.running) throw new Error(`DSH ${DSH_VERSION} exited at start-up:\n${this.output}`)
        return this.output.slice(printedBefore).match(/http:\/\/(?:127\.0\.0\.1|localhost):\d+\S*(?=\s)/)?.[0]
      },
      120_000,
    )
    this.api = await Api.connect(this.url)
  }

  /** Ends the process and keeps the home. `SIGKILL` is a crash. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.#process?.kill(signal)
    await this.exited
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal)
    await this.start()
  }

  /** Ends everything and deletes the home and the workspaces. */
  async dispose(): Promise<void> {
    await this.stop()
    this.model.stop()
    fs.rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 })
  }

  /** Makes DSH fail until the fault `clear`. See plugins/instruments/faults.js. */
  fault(name: string, where: object = {}): Promise<void> {
    return this.#use('fault', name, where)
  }

  /** See plugins/instruments/probes.js. */
  probe(name: string, argument: object = {}): Promise<any> {
    return this.#use('probe', name, argument)
  }

  /** Runs `work` inside DSH, so it can use nothing from the test but `argument`. Both that and the result are JSON. */
  inside<T>(work: (ctx: any, argument: any) => T, argument?: unknown): Promise<Awaited<T>> {
    return this.probe('run', { source: String(work), argument })
  }

  async #use(group: string, name: string, argument: object): Promise<any> {
    const { value, error } = await this.api.plugin('instruments', 'use', { group, name, argument })
    if (error !== undefined) throw new Error(error)
    return value
  }

  async savedDefaultModel(): Promise<object> {
    const { namespaces } = await this.api.call('settings.describe')
    return namespaces.find(({ ns }: any) => ns === 'agent-default-model').value
  }

  /** A new copy of the sample project, added to DSH. */
  async workspace(name = `project-${++this.workspaces}`): Promise<Workspace> {
    const path = join(this.#scratch, name)
    fs.cpSync(join(import.meta.dirname, 'workspace'), path, { recursive: true })
    const { workspace } = await this.api.call('workspace.create', { path })
    return { id: workspace.workspaceId, path }
  }

  /** A blank session, in a workspace of its own unless one is given. */
  async session({ workspace, preset }: { workspace?: Workspace; preset?: string } = {}): Promise<Session> {
    workspace ??= await this.workspace()
    const { sessionId } = await this.api.call('session.create', { workspaceId: workspace.id, agentPreset: preset })
    return new Session(this, sessionId, workspace)
  }
}

export async function startDsh(options?: DshOptions): Promise<Dsh> {
  const dsh = new Dsh(options)
  try {
    await dsh.install()
    await dsh.start()
  } catch (error) {
    await dsh.dispose()
    throw error
  }
  return dsh
}
