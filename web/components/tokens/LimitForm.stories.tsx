import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { LimitForm } from './LimitForm.tsx'

const meta = { component: LimitForm, args: { limit: null, onLimit: fn() } } satisfies Meta<typeof LimitForm>

export default meta
type Story = StoryObj<typeof meta>

export const None: Story = {}
export const Passed: Story = { args: { limit: 50_000, used: 52_400 } }
