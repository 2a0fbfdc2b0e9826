/** Agent presets of a test's own. */
import type { Dsh } from './dsh.ts'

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
  row('persona', { prefix: text, complete: true, includeRuntimeContext: false })

/** Resolves with `id`. The preset lasts until DSH restarts. */
export async function addPreset(dsh: Dsh, id: string, plugins: object[]): Promise<string> {
  await dsh.inside(async (ctx, preset) => void (await ctx.get('agentPresets').register(preset)), { id, plugins })
  return id
}
