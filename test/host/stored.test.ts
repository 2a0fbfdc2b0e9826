import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { DEFAULT_SETTINGS, readCard } from '../../host/contract.ts'
import { initialChoices } from '../../host/api/remembered.ts'
import { limitToRemember } from '../../host/session/permissions.ts'
import { Preferences } from '../../host/storage/preferences.ts'
import { memoryTable } from './simulated-host.ts'

/** What format 1 was. It must open in every later release: add a file for a new format, never edit this one. */
const FORMAT_1 = JSON.parse(readFileSync(new URL('stored-format-1.json', import.meta.url), 'utf8'))
const tableOf = rows => memoryTable(new Map(Object.entries(rows)))

describe('format 1', () => {
  test('settings and choices open whole', () => {
    const warn = vi.fn()
    const preferences = new Preferences(
      { settings: tableOf(FORMAT_1.settings), choices: tableOf(FORMAT_1.choices) },
      warn,
    )
    expect(preferences.settings()).toEqual({ ...DEFAULT_SETTINGS, oneClick: true, compactionMode: 'instant' })
    expect(preferences.remembered('/project')).toEqual(FORMAT_1.choices['/project'].value)
    expect(warn).not.toHaveBeenCalled()
  })

  test('choices with a permission and switches open whole', () => {
    const rows = JSON.parse(readFileSync(new URL('stored-choices-chosen.json', import.meta.url), 'utf8'))
    const preferences = new Preferences({ settings: memoryTable(), choices: tableOf(rows) }, vi.fn())
    expect(preferences.remembered('/project')).toEqual(rows['/project'].value)
  })

  test('cards open whole', () => {
    expect(FORMAT_1.cards.map(readCard)).toMatchObject([
      { kind: 'started', route: 'fresh', sessionId: 'session-t', request: 'digest' },
      { kind: 'received', deliveryId: 'great-plan-1', planAt: [7, 13] },
    ])
  })
})

test('a damaged setting is reported and falls back alone', () => {
  const warn = vi.fn()
  const settings = tableOf({ ...FORMAT_1.settings, keepPlan: { version: 1, value: { keepPlan: 'no' } } })
  expect(new Preferences({ settings, choices: memoryTable() }, warn).settings()).toMatchObject({
    keepPlan: true,
    oneClick: true,
  })
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('keepPlan'))
})

test('a record from a later release is neither changed nor reset, and nothing beside it is half saved', async () => {
  const later = { version: 2, value: { keepPlan: 'sometimes' } }
  const rows = new Map([['keepPlan', later]])
  const preferences = new Preferences({ settings: memoryTable(rows), choices: memoryTable() }, vi.fn())
  for (const keepPlan of [true, false]) {
    await expect(preferences.update({ oneClick: true, keepPlan })).rejects.toMatchObject({
      failure: { code: 'record-unreadable', detail: 'settings.keepPlan' },
    })
  }
  expect([...rows]).toEqual([['keepPlan', later]])
})

test('a setting that cannot be written stays as it was', async () => {
  const full = memoryTable(new Map(), () => Promise.reject(new Error('disk full')))
  const preferences = new Preferences({ settings: full, choices: full }, vi.fn())
  await expect(preferences.update({ oneClick: true })).rejects.toMatchObject({
    failure: { code: 'storage-failed', detail: 'disk full' },
  })
  expect(preferences.settings().oneClick).toBe(false)
})

describe('remembered choices', () => {
  const own = { model: { provider: 'p', model: 'own' }, preset: 'standard', compactionMode: 'summary' }
  const catalog = { providers: [{ id: 'p', models: [{ id: 'cheap', efforts: [{ id: 'low' }] }] }] }
  const presets = [
    { id: 'minimal', broken: null },
    { id: 'cracked', broken: 'bad YAML' },
  ]
  const choices = {
    model: { provider: 'p', model: 'cheap', effort: 'low' },
    preset: 'minimal',
    compactionMode: 'instant',
  }

  test.each([
    [{}, {}, []],
    [{ model: { provider: 'p', model: 'gone' } }, { model: own.model }, ['model']],
    [{ model: { ...choices.model, effort: 'gone' } }, { model: { provider: 'p', model: 'cheap' } }, ['effort']],
    [{ preset: 'cracked' }, { preset: 'standard' }, ['preset']],
  ])('fall back one by one: %j', (stored, fallback, gone) => {
    const { initial, remembered } = initialChoices(
      own,
      { ...choices, ...stored },
      { catalog, presets, permissions: [] },
    )
    expect([initial, remembered.gone]).toEqual([{ ...choices, ...fallback }, gone])
  })

  test('leave what was not chosen to the settings and the session', () => {
    const { initial } = initialChoices(
      own,
      { model: choices.model, preset: null },
      { catalog, presets, permissions: [] },
    )
    expect(initial).toEqual({ ...own, model: choices.model })
  })

  const READ = { id: 'read-only', sandbox: 'read-only', approval: 'ask' }
  const WRITE = { id: 'workspace-write', sandbox: 'workspace-write', approval: 'ask' }
  const AUTO = { id: 'auto', sandbox: 'danger-full-access', approval: 'ask' }
  const FULL = { id: 'danger-full-access', sandbox: 'danger-full-access', approval: 'never' }
  const NEVER_ASKS = { id: 'locked', sandbox: 'read-only', approval: 'never' }
  const ASCENDING = [NEVER_ASKS, READ, WRITE, AUTO, FULL]
  const opened = (permission, permissions) =>
    initialChoices(own, { ...choices, permission }, { catalog, presets, permissions })

  test("give the narrower of the remembered permission and the planner's", () => {
    for (const [rememberedAt, permission] of ASCENDING.entries()) {
      for (const [ownAt, planners] of ASCENDING.entries()) {
        const { initial, remembered } = opened(permission, [planners, ...ASCENDING.toSpliced(ownAt, 1)])
        expect([initial.permission ?? planners, remembered.gone]).toEqual([
          ASCENDING[Math.min(rememberedAt, ownAt)],
          [],
        ])
      }
    }
  })

  test.each([
    ['removed', [WRITE]],
    ['redefined', [WRITE, { ...FULL, id: READ.id }]],
    ['on a host without permissions', []],
  ])('name a narrower permission that is %s', (_name, permissions) => {
    const { initial, remembered } = opened(READ, permissions)
    expect([initial.permission, remembered.gone]).toEqual([undefined, ['permission']])
  })

  test.each([
    ['picked in the dialog', READ, WRITE, READ],
    ['that the planner was narrowed to', READ, READ, READ],
    ['picked above a narrow planner', WRITE, READ, WRITE],
    ['that nobody chose', WRITE, WRITE, undefined],
    ['that limits nothing', FULL, WRITE, undefined],
  ])('a permission %s', (_name, given, planners, limit) => {
    expect(limitToRemember(given, planners, WRITE)).toEqual(limit)
  })

  const filledIn = { model: choices.model, preset: 'standard', compactionMode: 'summary' }

  test.each([
    ['in-place', { preset: null }],
    ['compact', { preset: null, compactionMode: 'summary' }],
    ['fresh', { preset: 'standard', permissionUnknown: true }],
  ])('of an earlier release, for the route %s, lose only what was filled in', async (route, kept) => {
    const value = { ...filledIn, route }
    const table = tableOf({ '/project': { version: 1, value } })
    const open = () => new Preferences({ settings: memoryTable(), choices: table }, vi.fn())
    expect(open().remembered('/project')).toEqual({ model: choices.model, route, ...kept })
    await open().remember('/project', value)
    expect(open().remembered('/project')).toEqual(value)
  })
})
