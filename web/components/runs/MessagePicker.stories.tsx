import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { MessagePicker } from './MessagePicker.tsx'

const meta = {
  component: MessagePicker,
  args: { titles: runs.offer.found.map(({ title }) => title), position: 1, onChange: fn() },
} satisfies Meta<typeof MessagePicker>

export default meta
type Story = StoryObj<typeof meta>

export const Later: Story = {}
