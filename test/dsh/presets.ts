/** Agent presets of a test's own. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from './dsh.ts'
import { byLine, LINE } from './line.ts'

export const row = (name: string, config?: object) => ({ id: name, name: `@deepseek-ai/dsh-${name}`, config })

export const isolated = (service: string, ...config: object[]) => ({
  id: `${service}-group`,
  name: 'cordis:group',
  group: true,
  isolate: { [service]: true },
  config,
})

/** A persona that is the whole system prompt. */
export const onlyPersona = (text: string) =>
  row('persona', { [byLine({ '0.2': 'prefix', 'rc.8': 'text' })]: text, complete: true, includeRuntimeContext: false })

/** Resolves with `id`. On 0.2 the preset lasts until DSH restarts. */
export async function addPreset(dsh: Dsh, id: string, plugins: object[]): Promise<string> {
  if (LINE === '0.2') {
    await dsh.inside(async (ctx, preset) => void (await ctx.get('agentPresets').register(preset)), { id, plugins })
  } else {
    const directory = join(dsh.home, '.agent-presets', id)
    mkdirSync(directory, { recursive: true })
    writeFileSync(join(directory, 'agent.cordis.yml'), JSON.stringify(plugins))
  }
  return id
}
