/** What DSH lists: models, presets and sessions. */
import type { Context } from '@deepseek-ai/cordis'
import type { Catalog, Model, Preset, SessionPage } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import { windowIn } from '../history/automatic.ts'
import { find, need } from '../runtime/services.ts'

const SESSIONS_PER_PAGE = 30

export async function catalogIn(ctx: Context): Promise<Catalog> {
  const llm = need(ctx, 'llm')
  const describe = async (provider: string, { id, name }: { id: string; name: string }): Promise<Model> => {
    const info = await llm.resolveModelInfo(provider, id)
    const { reasoning, context, inputModalities, systemPromptUpdate } = info
    return {
      id,
      name,
      efforts: reasoning?.efforts.map(effort => ({ id: effort.id, name: effort.name })) ?? [],
      contextWindow: context?.contextWindow ?? null,
      latestThreshold: windowIn(info)?.latestThreshold,
      // DSH too gives a model that does not say the benefit of the doubt.
      takesImages: inputModalities?.includes('image') ?? true,
      defaultEffort: reasoning?.defaultEffort,
      appendsPrompt: systemPromptUpdate === 'in-history',
    }
  }
  const listings = await Promise.all(
    llm.listProviders().map(async ({ id, name }) => {
      try {
        return { id, name, models: await Promise.all((await llm.listModels(id)).map(model => describe(id, model))) }
      } catch (error) {
        return { id, name, detail: failureOf(error).detail ?? '' }
      }
    }),
  )
  return {
    providers: listings.flatMap(({ id, name, models }) => (models?.length ? [{ id, name, models }] : [])),
    failures: listings.flatMap(({ id, name, detail }) => (detail === undefined ? [] : [{ id, name, detail }])),
  }
}

export async function presetsIn(ctx: Context): Promise<Preset[]> {
  const presets = (await find(ctx, 'agentPresets')?.list()) ?? []
  return presets.map(({ id, name = id, description = '', trust, broken = null }) => ({
    id,
    name,
    description,
    builtIn: trust !== 'user',
    broken,
  }))
}

export async function sessionsIn(ctx: Context, offset: number): Promise<SessionPage> {
  const query = need(ctx, 'sessionQuery')
  const all = (await query.listSessions()).filter(({ header }) => header.origin !== 'subagent')
  const end = offset + SESSIONS_PER_PAGE
  const ids = all.slice(offset, end).map(({ header }) => header.id)
  // A log that cannot be read is listed without a title; previewing it says why.
  const titles = await query.readTitleSnapshots(ids)
  return {
    sessions: ids.map((id, index) => ({ id, title: titles[index]?.value?.title?.title ?? null })),
    next: end < all.length ? end : null,
  }
}
