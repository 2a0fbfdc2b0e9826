import type { ParseKeys } from 'i18next'
import { screen, userEvent } from 'storybook/test'
import { createI18n } from '../../web/i18n.ts'

/** A story's `play` that presses buttons in turn, by their names in the story's language. */
export function pressing(...keys: ParseKeys[]) {
  return async ({ globals }: { globals: Record<string, string> }) => {
    const { t } = createI18n(globals.language!)
    for (const key of keys) await userEvent.click(await screen.findByRole('button', { name: t(key) }))
  }
}
