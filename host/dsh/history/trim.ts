/** Borrows DSH's own head/tail trim, without its writes. */
import type { Context } from '@deepseek-ai/cordis'
import type { History } from '../port.ts'
import type { DshServices } from '../runtime/services.ts'
import type { Block } from '../runtime/shapes.ts'
import { withConfig } from '../runtime/wrap.ts'

export type Pruner = DshServices['toolResultPruner']

const PRUNER_PACKAGE = '@deepseek-ai/dsh-compaction-tool-result-pruner'

/** For a session with no pruner of its own: one that is not awake, or whose preset mounts none. */
export async function loadStockPruner(): Promise<Pruner | Error> {
  try {
    const { ToolResultPruner, DEFAULTS } = await import(/* @vite-ignore */ PRUNER_PACKAGE)
    return Object.create(ToolResultPruner.prototype, { config: { value: DEFAULTS, configurable: true } })
  } catch (cause) {
    return new Error(`${PRUNER_PACKAGE} could not be loaded: ${String(cause)}`, { cause })
  }
}

export function trimWith(ctx: Context, pruner: Pruner | Error): History['trim'] {
  return (content, thresholdChars) => {
    if (pruner instanceof Error) throw pruner
    const config =
      thresholdChars === undefined
        ? pruner.config
        : { thresholdChars, headChars: Math.floor(thresholdChars / 2), tailChars: Math.floor(thresholdChars / 8) }
    // DSH counts code points by building an array of them. There are never more than UTF-16 units.
    const units = content.reduce((sum, block) => sum + ('text' in block ? block.text.length : 0), 0)
    if (units <= config.thresholdChars) return null
    return withConfig(ctx, pruner, config, () => pruner.pruneContent(content as Block[]))
  }
}
