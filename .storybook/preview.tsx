import type { Preview } from '@storybook/react-vite'
import { useLayoutEffect, useState, type ReactNode } from 'react'
import { createStage, type StageOptions } from '../test/web/stage.ts'
import { Providers } from '../web/Providers.tsx'
import { installTheme } from './theme.ts'

installTheme()

function Stage({ theme, children, ...options }: StageOptions & { theme: string; children: ReactNode }) {
  const [{ shared }] = useState(() => createStage(options))
  useLayoutEffect(() => {
    document.body.toggleAttribute('data-ds-dark-theme', theme === 'dark')
    document.documentElement.lang = options.language ?? 'en'
    void shared.i18n.changeLanguage(options.language)
  }, [shared, theme, options.language])
  return <Providers {...shared}>{children}</Providers>
}

export default {
  globalTypes: {
    language: {
      toolbar: {
        icon: 'globe',
        items: [
          { value: 'en', title: 'English' },
          { value: 'zh', title: '简体中文' },
        ],
      },
    },
    theme: {
      toolbar: {
        icon: 'mirror',
        items: [
          { value: 'light', title: 'Light' },
          { value: 'dark', title: 'Dark' },
        ],
      },
    },
  },
  initialGlobals: { language: 'en', theme: 'light' },
  // Dialogs are portalled out of the story's root.
  parameters: { a11y: { context: 'body' }, backgrounds: { disable: true } },
  // The dialog keeps notes and choices, and every story has the same plan.
  beforeEach() {
    localStorage.clear()
    sessionStorage.clear()
  },
  decorators: [
    (Story, { id, globals: { language, theme }, parameters: { replies, dialog } }) => (
      <Stage key={id} language={language} theme={theme} replies={replies} dialog={dialog}>
        <Story />
      </Stage>
    ),
  ],
} satisfies Preview
