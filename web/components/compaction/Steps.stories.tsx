import type { Meta, StoryObj } from '@storybook/react-vite'
import { form, state } from '../../../test/web/compaction-fixtures.ts'
import { Steps } from './Steps.tsx'

const meta = {
  component: Steps,
  args: { settings: form, methods: state().methods, problems: [], onChange() {} },
} satisfies Meta<typeof Steps>

export default meta
type Story = StoryObj<typeof meta>

export const Defaults: Story = {}
