import type { ClientContext } from '../port.ts'

interface CommandUi {
  decorate(decoration: {
    name: string
    available(): boolean
    ui: { kind: 'action'; run(session: object): void }
  }): unknown
  /** Runs a line as the composer would, and shows a failure there. */
  runDetached?(command: { name: string }, session: object, line: string): void
}

/** DSH waits for the argument of a command that may have one. This runs the bare command on the first Enter. */
export function runBareAtOnce(ctx: ClientContext, name: string) {
  // The service reaches the host through its caller's scope.
  ctx.inject(['commandUi', 'remote', 'remote.commands'], scope => {
    const commands = scope.get('commandUi') as CommandUi
    commands.decorate({
      name,
      available: () => commands.runDetached !== undefined,
      ui: { kind: 'action', run: session => commands.runDetached!({ name }, session, `/${name}`) },
    })
  })
}
