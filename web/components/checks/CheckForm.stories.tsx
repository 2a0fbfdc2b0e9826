import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { leftOff } from '../../../test/web/phase-fixtures.ts'
import { CheckForm } from './CheckForm.tsx'

const meta = {
  component: CheckForm,
  args: { offered: 'npm test', replaces: true, disabled: false, onRun: fn(), onCancel: fn() },
} satisfies Meta<typeof CheckForm>

export default meta
type Story = StoryObj<typeof meta>

export const Correcting: Story = {}
export const Empty: Story = { args: { offered: '', replaces: false } }
export const WithLeftOff: Story = { args: { offered: './gradlew test', leftOff } }
