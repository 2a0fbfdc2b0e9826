/** The services that a plugin registers with. Each registration ends with the plugin that made it. */
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { Service } from '@deepseek-ai/cordis'
import type { Agent } from './agent.ts'

class Registry extends Service {
  readonly entries = new Map<string, any>()

  protected add(key: string, value: unknown) {
    return this.ctx.effect(() => {
      if (this.entries.has(key)) throw new Error(`${key} is already registered`)
      this.entries.set(key, value)
      return () => void this.entries.delete(key)
    })
  }
}

/** packages/client/connection/src/rpc-host.ts. */
export class Connection extends Registry {
  constructor(ctx: any) { super(ctx, 'connection') }

  get rpc() {
    return { handle() { throw new Error('cannot get property "webServer" without inject') } }
  }

  get fetch() {
    return {
      register: (route: any) => {
        if (!/^\/api(\/[\w$.-]+)+$/.test(route.path)) throw new Error(`invalid exact Fetch route ${route.path}`)
        return this.add(route.path, route)
      },
    }
  }

  async dispatch(request: Request): Promise<Response> {
    const route = this.entries.get(new URL(request.url).pathname)
    return route?.methods.includes(request.method) ? route.fetch(request) : new Response('not found', { status: 404 })
  }
}

/** packages/interaction/commands/src/index.ts. */
export class Commands extends Registry {
  constructor(ctx: any) { super(ctx, 'commands') }

  register(command: any) { return this.add(command.name, command) }

  async execute(agent: Agent, line: string, attachments: object[]) {
    const [, name, rawInput] = line.match(/^\/(\S+)(.*)$/s)!
    const command = this.entries.get(name!)
    if (!command) return undefined
    const commandId = crypto.randomUUID()
    agent.session.append('command/run', { commandId, name, args: rawInput, source: { kind: 'user' } })
    const result = await command.handler({ agent, rawInput, attachments, signal: new AbortController().signal })
    agent.session.append('command/done', { commandId, ...result })
    return { commandId, result }
  }
}

/** packages/core/system-prompt/src/index.ts. */
export class SystemPrompt extends Registry {
  constructor(ctx: any) { super(ctx, 'systemPrompt') }

  section(section: any) { return this.add(section.name, section) }

  async assemble(context: { agent?: Agent, scope: any }) {
    // Assembling for an agent moves it out of a directory that has vanished: packages/session/working-directory/src/index.ts.
    const { session } = context.agent ?? {}
    const moved = session?.last('working-directory/change')
    if (moved && !existsSync(moved.cwd)) session!.append('working-directory/change', { cwd: session!.header.cwd })

    // packages/bundle/web-app/presets/minimal.patch.yml: the persona is the whole prompt.
    const minimal = (context.scope.ctx ?? context.scope).preset === 'minimal'
    const persona = { name: 'persona', order: 0, text: () => 'You are a software engineer. '.repeat(minimal ? 1 : 100) }
    const sections = [persona, ...minimal ? [] : this.entries.values()].toSorted((a, b) => a.order - b.order)
    return {
      sections: sections.map(({ name, text }) => ({ name, text: text(context) })),
      tools: [...this.ctx.get('tools')?.entries.keys() ?? []].map(name => ({ name })),
    }
  }
}

/** packages/core/tools/src/index.ts; the nested events are in types.ts beside it. */
export class Tools extends Registry {
  constructor(ctx: any) {
    super(ctx, 'tools')
    this.register({
      name: 'bash',
      execute: ({ command }: any, { agent: { session } }: any) => execFileSync('bash', ['-c', command], {
        cwd: session.last('working-directory/change')?.cwd ?? session.header.cwd,
        encoding: 'utf8',
      }),
    })
    this.register({
      name: 'run_code',
      execute: async ({ code }: any, exec: any) => {
        const [, name, args] = code.match(/tools\.(\w+)\((.*)\)/s)
        const call = { rootCallId: exec.callId, parentCallId: exec.callId, subCallId: `${exec.callId}:ptc:1`, name, arguments: JSON.parse(args) }
        exec.agent.session.append('tool/ptc-dispatch-start', call)
        const { text, isError } = await this.run(name, call.arguments, { ...exec, callId: call.subCallId })
        exec.agent.session.append('tool/ptc-dispatch', { ...call, isError, content: [{ type: 'text', text }] })
        return 'The program ended.'
      },
    })
  }

  register(tool: any) { return this.add(tool.name, tool) }
  get(name: string) { return this.entries.get(name) }

  async run(name: string, args: unknown, exec: object): Promise<{ text: string, isError: boolean }> {
    const result = await Promise.try(() => this.get(name).execute(args, exec))
      .then(text => ({ text, isError: false }), error => ({ text: `Error: ${error.message}`, isError: true }))
    await (this.ctx as any).waterfall('tools/post-execute', { name, ...exec }, result, async () => ({ kind: 'accept' }))
    return result
  }
}
