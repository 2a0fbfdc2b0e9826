import type { StorybookConfig } from '@storybook/react-vite'

export default {
  framework: '@storybook/react-vite',
  stories: ['../web/**/*.stories.tsx'],
  addons: ['@storybook/addon-a11y'],
} satisfies StorybookConfig
