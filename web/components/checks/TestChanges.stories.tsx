import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { testFiles, tests } from '../../../test/web/check-fixtures.ts'
import { TestChanges } from './TestChanges.tsx'

const meta = {
  component: TestChanges,
  args: { title: 'Tests changed', tests, changes: { files: testFiles }, onOpen: fn() },
} satisfies Meta<typeof TestChanges>

export default meta
type Story = StoryObj<typeof meta>

export const WithDiffs: Story = {}
export const NotReadYet: Story = { args: { changes: undefined } }
