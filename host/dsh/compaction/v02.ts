/** DSH 0.2.x, from its source: packages/core/session/src/surface.ts and packages/llm/llm/src/message.ts. */
import type { Dialect, HostEvent, HostSession } from './shapes.ts'

export const v02: Dialect = {
  reader: session => seq => (session as HostSession & { eventAt(seq: number): HostEvent | undefined }).eventAt(seq),
  // A log does not load if a fork's stand-in for a result was rewritten twice, or into more than one block.
  resultOf: ({ id, content, isError }) => ({ content, isError, sealed: id?.startsWith('forked-tool-result-') }),
  withResult: (message, content) => ({ ...message, content }),
  replace: (startSeq, endSeq) => ({ op: 'replace', startSeq, endSeq }),
  // There is no shared `plugin` kind: each producer names its own.
  foldSource: { kind: 'great-plan' },
}
