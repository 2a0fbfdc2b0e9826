import { composeStories, setProjectAnnotations } from '@storybook/react-vite'
import { waitFor } from '@testing-library/react'
import axe from 'axe-core'
import { version } from 'react'
import { afterEach, describe, expect, test, vi } from 'vitest'
import preview from '../../.storybook/preview.tsx'
import { createI18n } from '../../web/i18n.ts'

setProjectAnnotations(preview)

const modules = import.meta.glob('../../web/**/*.stories.tsx', { eager: true })

// jsdom has no colours, and a story is not a whole page. The browser tests check both.
const rules = { 'color-contrast': { enabled: false }, 'region': { enabled: false } }
const en = createI18n('en').getResourceBundle('en', 'translation')
const UNWORDED = new RegExp(`\\b(${Object.keys(en).join('|')})\\.[a-z][\\w-]{3,}|\\{\\{\\w+[,}]|NaN|undefined`)

/** A button beside Cancel that begins with the same word reads as a second way out. */
function namesLikeCancel(cancel) {
  const buttons = [...document.querySelectorAll('button')]
  return buttons
    .filter(button => button.textContent === cancel)
    .flatMap(button => buttons.filter(other => other !== button && other.parentElement === button.parentElement))
    .map(button => button.textContent)
    .filter(name => name.startsWith(cancel))
}

afterEach(() => vi.restoreAllMocks())

// Each React draws every story once, and in a language of its own. The markup is the same, so axe looks at one.
const language = version.startsWith('18.') ? 'en' : 'zh'
const cancel = createI18n(language).t('common.cancel')

describe(`in ${language}`, () => {
  describe.each(Object.keys(modules))('%s', path => {
    test.each(Object.entries(composeStories(modules[path])))(
      `%s is worded${language === 'en' ? ' and accessible' : ''}`,
      async (_name, story) => {
        const complaints = vi.spyOn(console, 'error')
        await story.run({ globals: { language, theme: 'light' } })
        // The stand-in host answers at once, but each answer can lead to one more request.
        for (let round = 0; round < 4; round++) await new Promise(resolve => setTimeout(resolve))

        await waitFor(() => expect(document.body.querySelector('div *')).not.toBeNull())
        expect(document.documentElement.lang).toBe(language)
        expect(document.body.textContent).not.toMatch(UNWORDED)
        expect(namesLikeCancel(cancel)).toEqual([])
        if (language === 'en') {
          const { violations } = await axe.run(document.body, { rules, resultTypes: ['violations'], selectors: false })
          expect(violations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html}`))).toEqual([])
        }
        expect(complaints.mock.calls).toEqual([])
      },
    )
  })
})
