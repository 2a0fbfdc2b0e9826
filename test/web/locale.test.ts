import { expect, test } from 'vitest'
import { ERROR_CODES } from '../../host/contract.ts'
import { createI18n } from '../../web/i18n.ts'

const [en, zh] = ['en', 'zh'].map(language => createI18n(language).getResourceBundle(language, 'translation'))

const flatten = (node, path = '') =>
  typeof node === 'string'
    ? [[path, node]]
    : Object.entries(node).flatMap(([key, child]) => flatten(child, `${path}/${key}`))

/** How a list is joined is for each language to say. */
const placeholdersIn = text =>
  text
    .replaceAll('list(style: narrow)', 'list')
    .match(/\{\{.*?\}\}/g)
    ?.toSorted()

const placeholders = copy => Object.fromEntries(flatten(copy).map(([key, text]) => [key, placeholdersIn(text)]))

test('both languages have the same keys, with the same placeholders', () => {
  expect(placeholders(zh)).toStrictEqual(placeholders(en))
})

test('every file of words is loaded, and no key is in two of them', () => {
  const files = Object.values(import.meta.glob('../../locale/**/en.json', { eager: true, import: 'default' }))
  expect(files.flatMap(file => flatten(file)).toSorted()).toEqual(flatten(en).toSorted())
})

test('every error code is worded', () => {
  expect(Object.keys(en.errors)).toEqual(expect.arrayContaining([...ERROR_CODES]))
})

test('only the product name is left in English', () => {
  expect(flatten(zh).filter(([, text]) => !/\p{Script=Han}|\{\{/u.test(text))).toEqual([['/meta/title', 'Great Plan']])
})

test.each([
  ['zh-TW', '执行选项'],
  ['ja', 'Execution options'],
])('DSH\'s language %s reads "%s"', (language, title) => {
  expect(createI18n(language).t('dialog.title')).toBe(title)
})

test.each([
  ['en', 'phases 1 and 2.'],
  ['zh', '第 1、2 阶段'],
])('phase numbers are listed as %s lists them', (language, words) => {
  expect(createI18n(language).t('undo.phase.what', { count: 2, numbers: ['1', '2'] })).toContain(words)
})
