import type { Meta, StoryObj } from '@storybook/react-vite'
import { form, idlePreview, savings, state } from '../../../test/web/compaction-fixtures.ts'
import { Preview } from './Preview.tsx'

const meta = {
  component: Preview,
  args: { settings: form, methods: state().methods, preview: idlePreview },
} satisfies Meta<typeof Preview>

export default meta
type Story = StoryObj<typeof meta>

export const NoSessions: Story = {}
export const OutOfDate: Story = {
  args: { preview: { ...idlePreview, current: 'source', tried: { sessionId: 'old', settings: form }, savings } },
}
