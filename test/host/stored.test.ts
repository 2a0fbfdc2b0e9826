import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { DEFAULT_SETTINGS, readCard } from '../../host/contract.ts'
import { initialChoices } from '../../host/api/remembered.ts'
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
    const { initial, remembered } = initialChoices(own, { ...choices, ...stored }, catalog, presets)
    expect([initial, remembered.gone]).toEqual([{ ...choices, ...fallback }, gone])
  })
})
