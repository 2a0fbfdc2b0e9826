/** DSH 0.1.0-rc.8 wraps a result in a `tool-result` block. */
import type { Block } from '../../compaction/types.ts'
import type { Dialect, HostEvent, HostSession } from './shapes.ts'

export const rc8: Dialect = {
  reader(session) {
    // Every read of `events` after an append copies the log, so take it once.
    const { events } = session as HostSession & { events: readonly HostEvent[] }
    return seq => events[seq]
  },
  resultOf: message => message.content[0] as Block & { content: Block[], isError?: boolean },
  withResult: (message, content) => ({ ...message, content: [{ ...message.content[0], type: 'tool-result', content }] }),
  replace: (start, end) => ({ op: 'replace', start, end }),
  foldSource: { kind: 'plugin', plugin: 'great-plan' },
}
