import './styles/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { listenWhileVisible } from './api/link.ts';
import { queryClient } from './api/refresh.ts';
import { App } from './app/app.tsx';
import { followAddress } from './app/navigation.ts';
import { recoverByItself } from './app/recovery.ts';

followAddress();
recoverByItself();
listenWhileVisible();

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
