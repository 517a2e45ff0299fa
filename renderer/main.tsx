import './styles/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { listenWhileVisible } from './api/link.ts';
import { App } from './app/app.tsx';
import { followAddress } from './app/navigation.ts';

followAddress();
listenWhileVisible();

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
