import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as edits from '../../../test/web/edit-fixtures.ts'
import { Versions } from './Versions.tsx'

const meta = {
  component: Versions,
  args: { run: edits.edited, version: 1, difference: edits.difference, onChoose: fn() },
} satisfies Meta<typeof Versions>

export default meta
type Story = StoryObj<typeof meta>

export const Latest: Story = {}
export const First: Story = { args: { version: 0, difference: undefined } }
